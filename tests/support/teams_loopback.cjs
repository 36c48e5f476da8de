// Preloaded into the Agents Playground, which has no option to keep it on this machine.
const net = require("node:net");

const LOOPBACK = "127.0.0.1";

const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function (where, ...rest) {
  const options = typeof where === "object" ? where : { port: Number(where) };
  const callbacks = rest.filter((argument) => typeof argument === "function");
  return listen.call(this, { ...options, host: LOOPBACK }, ...callbacks);
};

const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (...given) {
  // Node's own callers pass their arguments as one array.
  const [first, second] = given.flat();
  const host = typeof first === "object" ? first.host : typeof second === "string" && second;
  if (host && host !== LOOPBACK && host !== "localhost") {
    process.nextTick(() => this.destroy(new Error(`${host} is not this machine`)));
    return this;
  }
  return connect.apply(this, given);
};
