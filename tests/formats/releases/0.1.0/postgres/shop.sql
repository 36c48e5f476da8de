SELECT pg_catalog.set_config('search_path', '', false);
CREATE SCHEMA shop_shop;
CREATE FUNCTION shop_shop.receipts_refuse() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN RAISE EXCEPTION 'receipts is append-only'; END $$;
CREATE TABLE shop_shop.accounts (
    login text NOT NULL,
    role text NOT NULL
);
CREATE TABLE shop_shop.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE shop_shop.daily_sales (
    sku text NOT NULL,
    day integer NOT NULL,
    quantity bigint NOT NULL
);
CREATE TABLE shop_shop.goods_receipt_lines (
    goods_receipt_id integer NOT NULL,
    sku text NOT NULL,
    quantity bigint NOT NULL,
    warehouse text,
    stock_before bigint
);
CREATE TABLE shop_shop.goods_receipts (
    id integer NOT NULL,
    number text NOT NULL,
    status text NOT NULL,
    created_by text NOT NULL,
    date text NOT NULL,
    order_id integer NOT NULL,
    reference text NOT NULL,
    posted_on text
);
CREATE TABLE shop_shop.invoice_lines (
    invoice_id integer NOT NULL,
    "position" bigint NOT NULL,
    description text NOT NULL,
    sku text,
    quantity bigint NOT NULL,
    amount bigint NOT NULL
);
CREATE TABLE shop_shop.invoices (
    id integer NOT NULL,
    number text NOT NULL,
    status text NOT NULL,
    created_by text NOT NULL,
    date text NOT NULL,
    supplier text NOT NULL,
    supplier_number text NOT NULL,
    key text NOT NULL,
    order_id integer,
    tax bigint NOT NULL,
    total bigint NOT NULL
);
CREATE TABLE shop_shop.items (
    sku text NOT NULL,
    key text NOT NULL,
    name text NOT NULL
);
CREATE TABLE shop_shop.link_codes (
    login text NOT NULL,
    digest text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE shop_shop.order_lines (
    sku text NOT NULL,
    order_id integer NOT NULL,
    "position" bigint NOT NULL,
    quantity bigint NOT NULL,
    unit_cost bigint NOT NULL,
    received bigint NOT NULL
);
CREATE TABLE shop_shop.orders (
    id integer NOT NULL,
    number text NOT NULL,
    status text NOT NULL,
    created_by text NOT NULL,
    date text NOT NULL,
    supplier text NOT NULL,
    total bigint NOT NULL,
    needed_by text,
    submitted_on text,
    closed_on text,
    lead_time_days bigint
);
CREATE TABLE shop_shop.originals (
    document text NOT NULL,
    digest text NOT NULL,
    name text NOT NULL,
    media_type text NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE shop_shop.prices (
    sku text NOT NULL,
    supplier text NOT NULL,
    unit_cost bigint,
    pack_size bigint,
    min_order bigint NOT NULL,
    lead_time_days bigint,
    CONSTRAINT packs_hold_something CHECK ((pack_size > 0))
);
CREATE TABLE shop_shop.purchases (
    date text NOT NULL,
    supplier text NOT NULL,
    sku text NOT NULL,
    quantity bigint NOT NULL,
    unit_cost bigint NOT NULL
);
CREATE TABLE shop_shop.receipts (
    proposal_id text NOT NULL,
    login text NOT NULL,
    document text NOT NULL,
    record text NOT NULL
);
CREATE TABLE shop_shop.sales (
    date text NOT NULL,
    sku text NOT NULL,
    quantity bigint NOT NULL,
    unit_price bigint,
    warehouse text NOT NULL
);
CREATE TABLE shop_shop.stock (
    sku text NOT NULL,
    warehouse text NOT NULL,
    on_hand bigint NOT NULL,
    reserved bigint NOT NULL
);
CREATE TABLE shop_shop.suppliers (
    name text NOT NULL,
    key text NOT NULL
);
INSERT INTO shop_shop.accounts VALUES ('viewer', 'viewer');
INSERT INTO shop_shop.accounts VALUES ('clerk', 'clerk');
INSERT INTO shop_shop.accounts VALUES ('buyer', 'buyer');
INSERT INTO shop_shop.accounts VALUES ('buyer2', 'buyer');
INSERT INTO shop_shop.accounts VALUES ('manager', 'manager');
INSERT INTO shop_shop.accounts VALUES ('accountant', 'accountant');
INSERT INTO shop_shop.alembic_version VALUES ('v0001_first');
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739987, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739986, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739985, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739984, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739983, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739982, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739981, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739980, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739979, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739978, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739977, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739976, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739975, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739974, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739973, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739972, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739971, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739970, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739969, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739968, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739967, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739966, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739965, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739964, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739963, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739962, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739961, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739960, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739959, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739958, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739957, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739956, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739955, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739954, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739953, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739952, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739951, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739950, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739949, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739948, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739947, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739946, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739945, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739944, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739943, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739942, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739941, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739940, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739939, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739938, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739937, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739936, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739935, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739934, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739933, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739932, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739931, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739930, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739929, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739928, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739927, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739926, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739925, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739924, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739923, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739922, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739921, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739920, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739919, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739918, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739917, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739916, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739915, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739914, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739913, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739912, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739911, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739910, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739909, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739908, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739907, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739906, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739905, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739904, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739903, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739902, 1);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739901, 3);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739900, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739899, 2);
INSERT INTO shop_shop.daily_sales VALUES ('OAT', 739898, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739987, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739986, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739985, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739984, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739983, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739982, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739981, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739980, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739979, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739978, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739977, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739976, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739975, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739974, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739973, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739972, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739971, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739970, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739969, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739968, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739967, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739966, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739965, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739964, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739963, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739962, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739961, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739960, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739959, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739958, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739957, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739956, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739955, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739954, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739953, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739952, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739951, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739950, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739949, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739948, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739947, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739946, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739945, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739944, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739943, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739942, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739941, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739940, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739939, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739938, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739937, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739936, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739935, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739934, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739933, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739932, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739931, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739930, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739929, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739928, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739927, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739926, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739925, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739924, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739923, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739922, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739921, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739920, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739919, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739918, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739917, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739916, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739915, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739914, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739913, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739912, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739911, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739910, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739909, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739908, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739907, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739906, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739905, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739904, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739903, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739902, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739901, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739900, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739899, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BUTTER', 739898, 1);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739987, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739986, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739985, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739984, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739983, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739982, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739981, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739980, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739979, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739978, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739977, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739976, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739975, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739974, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739973, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739972, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739971, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739970, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739969, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739968, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739967, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739966, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739965, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739964, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739963, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739962, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739961, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739960, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739959, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739958, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739957, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739956, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739955, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739954, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739953, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739952, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739951, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739950, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739949, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739948, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739947, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739946, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739945, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739944, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739943, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739942, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739941, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739940, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739939, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739938, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739937, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739936, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739935, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739934, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739933, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739932, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739931, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739930, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739929, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739928, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739927, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739926, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739925, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739924, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739923, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739922, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739921, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739920, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739919, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739918, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739917, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739916, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739915, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739914, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739913, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739912, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739911, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739910, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739909, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739908, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739907, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739906, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739905, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739904, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739903, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739902, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739901, 4);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739900, 3);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739899, 2);
INSERT INTO shop_shop.daily_sales VALUES ('BEANS', 739898, 4);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739987, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739986, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739985, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739984, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739983, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739982, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739981, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739980, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739979, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739978, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739977, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739976, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739975, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739974, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739973, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739972, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739971, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739970, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739969, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739968, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739967, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739966, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739965, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739964, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739963, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739962, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739961, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739960, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739959, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739958, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739957, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739956, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739955, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739954, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739953, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739952, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739951, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739950, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739949, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739948, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739947, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739946, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739945, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739944, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739943, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739942, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739941, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739940, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739939, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739938, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739937, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739936, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739935, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739934, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739933, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739932, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739931, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739930, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739929, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739928, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739927, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739926, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739925, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739924, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739923, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739922, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739921, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739920, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739919, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739918, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739917, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739916, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739915, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739914, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739913, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739912, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739911, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739910, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739909, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739908, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739907, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739906, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739905, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739904, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739903, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739902, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739901, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739900, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739899, 2);
INSERT INTO shop_shop.daily_sales VALUES ('FLOUR', 739898, 2);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739987, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739985, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739983, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739981, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739979, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739977, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739975, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739973, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739971, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739969, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739967, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739965, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739963, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739961, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739959, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739957, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739955, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739953, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739951, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739949, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739947, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739945, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739943, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739941, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739939, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739937, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739935, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739933, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739931, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739929, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739927, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739925, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739923, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739921, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739919, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739917, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739915, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739913, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739911, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739909, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739907, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739905, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739903, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739901, 5);
INSERT INTO shop_shop.daily_sales VALUES ('TEA', 739899, 5);
INSERT INTO shop_shop.goods_receipt_lines VALUES (1, 'FLOUR', 40, '', 400);
INSERT INTO shop_shop.goods_receipts VALUES (1, 'GR-0001', 'posted', 'buyer', '2027-01-14', 1, '', '2027-01-14');
INSERT INTO shop_shop.invoice_lines VALUES (1, 0, 'Strong white flour', 'FLOUR', 40000000, 32000000);
INSERT INTO shop_shop.invoices VALUES (1, 'PI-0001', 'draft', 'accountant', '2026-03-17', 'Valley Wholesale', '3411', '2026 3411', NULL, 6400000, 38400000);
INSERT INTO shop_shop.items VALUES ('OAT', 'oat', 'Oat milk');
INSERT INTO shop_shop.items VALUES ('BUTTER', 'butter', 'Salted butter');
INSERT INTO shop_shop.items VALUES ('BEANS', 'beans', 'Coffee beans');
INSERT INTO shop_shop.items VALUES ('FLOUR', 'flour', 'Bread flour');
INSERT INTO shop_shop.items VALUES ('TEA', 'tea', 'Breakfast tea');
INSERT INTO shop_shop.link_codes VALUES ('buyer', '555162c6130a64332098e4c9f4efe4c04d9056b85ffe3eec44736a04d455929d', 1799169823);
INSERT INTO shop_shop.order_lines VALUES ('FLOUR', 1, 0, 100, 800000, 40);
INSERT INTO shop_shop.order_lines VALUES ('TEA', 2, 0, 200, 42500, 0);
INSERT INTO shop_shop.order_lines VALUES ('TEA', 3, 0, 300, 50000, 0);
INSERT INTO shop_shop.order_lines VALUES ('BEANS', 4, 0, 69, 8750000, 0);
INSERT INTO shop_shop.order_lines VALUES ('OAT', 5, 0, 48, 1300000, 0);
INSERT INTO shop_shop.orders VALUES (1, 'PO-0001', 'closed', 'buyer', '2027-01-14', 'Valley Wholesale', 80000000, NULL, '2027-01-14', '2027-01-14', 3);
INSERT INTO shop_shop.orders VALUES (2, 'PO-0002', 'cancelled', 'buyer', '2027-01-14', 'Valley Wholesale', 8500000, NULL, NULL, NULL, 3);
INSERT INTO shop_shop.orders VALUES (3, 'PO-0003', 'draft', 'buyer2', '2027-01-14', 'Valley Wholesale', 15000000, NULL, NULL, NULL, 3);
INSERT INTO shop_shop.orders VALUES (4, 'PO-0004', 'draft', 'manager', '2027-01-14', 'Harbour Roasters', 603750000, NULL, NULL, NULL, 5);
INSERT INTO shop_shop.orders VALUES (5, 'PO-0005', 'cancelled', 'manager', '2027-01-14', 'Northfield Dairy', 62400000, NULL, NULL, NULL, 7);
INSERT INTO shop_shop.originals VALUES ('PI-0001', '971eafaab209da43fa7a5806becd15e71a04ff021cb1f64382bf219f19741233', 'bill.pdf', 'application/pdf', '\x255044462d312e340a312030206f626a0a3c3c2f547970652f436174616c6f672f50616765732032203020523e3e0a656e646f626a0a322030206f626a0a3c3c2f547970652f50616765732f436f756e7420312f4b6964735b35203020525d3e3e0a656e646f626a0a332030206f626a0a3c3c2f547970652f466f6e742f537562747970652f54797065312f42617365466f6e742f48656c7665746963612f456e636f64696e672f57696e416e7369456e636f64696e673e3e0a656e646f626a0a342030206f626a0a3c3c2f4c656e67746820313530353e3e73747265616d0a42542f46203134205466203433372e363334203738322054643c35363631366336633635373932303537363836663663363537333631366336353e546a2045540a42542f46203134205466203530203738322054643c34393465353634663439343334353e546a2045540a42542f462038205466203434362e3238203735362e382054643c333432303464363936633663323034633631366536353263323034633635363536343733323034633533333132303334343134323e546a2045540a42542f462038205466203530203732322e342054643c343236393663366332303734366633613e546a2045540a42542f462038205466203530203730382e302054643c3433366637323665363537323230343336313636363532303463373436343e546a2045540a42542f462038205466203530203639332e362054643c33313230343836393637363832303533373437323635363537343e546a2045540a42542f462038205466203530203636392e322054643c343936653736366636393633363532303465366632653e546a2045540a42542f46203820546620313830203636392e322054643c343437353635323036343631373436353e546a2045540a42542f46203820546620333130203636392e322054643c34343631373436353e546a2045540a42542f462038205466203530203635342e382054643c33333334333133313e546a2045540a42542f46203820546620313830203635342e382054643c33313336326633303334326633323330333233363e546a2045540a42542f46203820546620333130203635342e382054643c33313337326633303333326633323330333233363e546a2045540a42542f4620382054662038322e3535313939393939393939393939203632352e342054643c3531373437393e546a2045540a42542f46203820546620313135203632352e342054643c343436353733363337323639373037343639366636653e546a2045540a42542f46203820546620333030203632352e342054643c34333666363436353e546a2045540a42542f462038205466203432312e323136203632352e342054643c35353665363937343230373037323639363336353e546a2045540a42542f462038205466203531372e343332203632352e342054643c3431366436663735366537343e546a2045540a42542f4620382054662038362e313034203631312e302054643c333433303e546a2045540a42542f46203820546620313135203631312e302054643c3533373437323666366536373230373736383639373436353230363636633666373537323e546a2045540a42542f46203820546620333030203631312e302054643c35363537326433313e546a2045540a42542f462038205466203433392e343332203631312e302054643c33303265333833303e546a2045540a42542f462038205466203532342e393834203631312e302054643c333333323265333033303e546a2045540a42542f46203820546620333530203538362e353939393939393939393939392054643c353337353632373436663734363136633e546a2045540a42542f462038205466203532302e35333630303030303030303031203538362e353939393939393939393939392054643c6133333333323265333033303e546a2045540a42542f46203820546620333530203537322e322054643c35363431353432303332333032353e546a2045540a42542f462038205466203532342e393834203537322e322054643c613333363265333433303e546a2045540a42542f46203820546620333530203535372e382054643c353436663734363136633e546a2045540a42542f462038205466203532302e35333630303030303030303031203535372e382054643c6133333333383265333433303e546a2045540a42542f462038205466203530203531332e343030303030303030303030312054643c343934323431346532303437343233333333323034323535346234323230333233303332333032303331333533353335323033353335333533353230333533353e546a2045540a0a656e6473747265616d0a656e646f626a0a352030206f626a0a3c3c2f547970652f506167652f506172656e742032203020522f4d65646961426f785b30203020353935203834325d2f5265736f75726365733c3c2f466f6e743c3c2f462033203020523e3e3e3e2f436f6e74656e74732034203020523e3e0a656e646f626a0a787265660a3020360a303030303030303030302036353533352066200a30303030303030303039203030303030206e200a30303030303030303534203030303030206e200a30303030303030313035203030303030206e200a30303030303030313933203030303030206e200a30303030303031373437203030303030206e200a747261696c65723c3c2f53697a6520362f526f6f742031203020523e3e0a7374617274787265660a313835380a2525454f46');
INSERT INTO shop_shop.prices VALUES ('OAT', 'Northfield Dairy', 1300000, 12, 0, 7);
INSERT INTO shop_shop.prices VALUES ('OAT', 'Valley Wholesale', 1450000, 6, 0, 7);
INSERT INTO shop_shop.prices VALUES ('BUTTER', 'Northfield Dairy', 1850000, 10, 0, 7);
INSERT INTO shop_shop.prices VALUES ('BEANS', 'Harbour Roasters', 8750000, 1, 20, 5);
INSERT INTO shop_shop.prices VALUES ('FLOUR', 'Valley Wholesale', 800000, 1, 0, 3);
INSERT INTO shop_shop.prices VALUES ('TEA', 'Valley Wholesale', 50000, 100, 0, 3);
INSERT INTO shop_shop.purchases VALUES ('2026-12-07', 'Northfield Dairy', 'OAT', 60, 1300000);
INSERT INTO shop_shop.purchases VALUES ('2026-12-07', 'Valley Wholesale', 'OAT', 60, 1450000);
INSERT INTO shop_shop.purchases VALUES ('2026-12-07', 'Northfield Dairy', 'BUTTER', 60, 1850000);
INSERT INTO shop_shop.purchases VALUES ('2026-12-07', 'Harbour Roasters', 'BEANS', 60, 8750000);
INSERT INTO shop_shop.purchases VALUES ('2026-12-07', 'Valley Wholesale', 'FLOUR', 60, 800000);
INSERT INTO shop_shop.purchases VALUES ('2026-12-07', 'Valley Wholesale', 'TEA', 60, 42500);
INSERT INTO shop_shop.receipts VALUES ('1a313a3e0ec0ffb1b16ac2e', 'buyer', '{"number":"PO-0001","kind":"purchase order","state":"draft","url":"","handle":{}}', '{"format":1,"question":"order 100 flour","approvals":[{"approver":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"at":"2027-01-14T10:00:04.173528Z","stands_in_for":null,"standing":false}],"proposal":{"id":"1a313a3e0ec0ffb1b16ac2e","target":"shop","operation":"purchase_order","version":1,"effect":"draft","preview":{"title":"Order 100 bread flour from Valley Wholesale for £80.00","afterwards":"a draft purchase order exists in the shop. Nothing is sent to the supplier.","arguments":{"supplier":"Valley Wholesale","items":[{"sku":"FLOUR","quantity":100}],"needed_by":null},"sources":[{"account":{"target":"shop","login":"buyer"},"plan":{"table":"items","columns":["sku","name"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"prices","columns":["supplier","sku","pack_size","min_order","lead_time_days","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"order_lines","columns":["order","sku"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"lines":[{"key":"FLOUR","text":"100 × Bread flour (FLOUR) at £0.80 = £80.00","quantity":"100","unit_cost":"0.80","pack_size":1,"name":"Bread flour"}],"party":"Valley Wholesale","amount":{"amount":"80.00","currency":"GBP"},"facts":[{"label":"The latest order for FLOUR","value":"none","kind":"latest order","number":"0"},{"label":"The unit cost of FLOUR","value":"£0.80","kind":"","number":"0.80"}],"notes":[],"unpriced":false,"text_to_copy":"","undoes":[]},"grounds":{"summary":"Bread flour is not below its reorder level.","reasons":{"FLOUR":"Sells 2.0 a day ▇▇▇▇▇▇▇▇; 400 on hand − 0 reserved + 0 on order = 400, which is 200 days of cover (runs out 2 Aug 2027), and delivery takes 3 days. Reorder level 14.\nNo other supplier to compare."},"rationale":"","evidence":[{"title":"Stock, sales and supply on 2027-01-14","sources":[{"account":{"target":"shop","login":"buyer"},"plan":{"table":"items","columns":["sku","name","on_hand","reserved","warehouse"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"sales","columns":["date","sku","quantity"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"prices","columns":["supplier","sku","pack_size","min_order","lead_time_days"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"orders","columns":["number","date","supplier","status","needed_by"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"order_lines","columns":["order","sku","quantity","received"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"prices","columns":["supplier","sku","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"purchases","columns":["supplier","sku","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"order_lines","columns":["order","sku","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"columns":["sku","name","sold","days","sold_out_days","per_day","forecast_per_day","on_hand","reserved","on_order","proposed","days_of_cover","runs_out","lead_time_days","reorder_level","quantity","unit_cost","paid_mean","paid_deviation","next_best","next_best_unit_cost"],"rows":[["FLOUR","Bread flour",60.0,30,0,2.0,2.0,400.0,0.0,0.0,0.0,200,"2027-08-02",3,14,100,"0.80",0.8,0.0,null,null]],"truncated":false}],"sources":[],"charts":[{"title":"Bread flour (FLOUR)","labels":["12 Nov","13 Nov","14 Nov","15 Nov","16 Nov","17 Nov","18 Nov","19 Nov","20 Nov","21 Nov","22 Nov","23 Nov","24 Nov","25 Nov","26 Nov","27 Nov","28 Nov","29 Nov","30 Nov","1 Dec","2 Dec","3 Dec","4 Dec","5 Dec","6 Dec","7 Dec","8 Dec","9 Dec","10 Dec","11 Dec","12 Dec","13 Dec","14 Dec","15 Dec","16 Dec","17 Dec","18 Dec","19 Dec","20 Dec","21 Dec","22 Dec","23 Dec","24 Dec","25 Dec","26 Dec","27 Dec","28 Dec","29 Dec","30 Dec","31 Dec","1 Jan","2 Jan","3 Jan","4 Jan","5 Jan","6 Jan","14 Jan","15 Jan","16 Jan","17 Jan","18 Jan","19 Jan","20 Jan","21 Jan","22 Jan","23 Jan","24 Jan","25 Jan","26 Jan","27 Jan","28 Jan","29 Jan","30 Jan","31 Jan","1 Feb","2 Feb","3 Feb","4 Feb","5 Feb","6 Feb","7 Feb","8 Feb","9 Feb","10 Feb","11 Feb","12 Feb","13 Feb","14 Feb"],"series":[{"name":"Sold each day","values":[2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,2.0,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null],"style":"bars"},{"name":"Stock without this order","values":[null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,400.0,398.0,396.0,394.0,392.0,390.0,388.0,386.0,384.0,382.0,380.0,378.0,376.0,374.0,372.0,370.0,368.0,366.0,364.0,362.0,360.0,358.0,356.0,354.0,352.0,350.0,348.0,346.0,344.0,342.0,340.0,338.0],"style":"dashed"},{"name":"Stock with this order","values":[null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,396.0,494.0,492.0,490.0,488.0,486.0,484.0,482.0,480.0,478.0,476.0,474.0,472.0,470.0,468.0,466.0,464.0,462.0,460.0,458.0,456.0,454.0,452.0,450.0,448.0,446.0,444.0,442.0,440.0,438.0],"style":"line"}],"kind":"chart"}],"comparison":null,"flags":[],"blockers":[],"files":[],"memo":{"calibration":{"safety":3.0,"agility":0.5,"turnover":0.0,"fill_rate":0.95,"measured_fill_rate":null,"replayed_days":0}}},"origin":{"kind":"command","question":"order 100 flour","requester":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"conversation":"slack:T0TEST:C93FA639333 1800000000.000020","turn":"slack:T0TEST:C93FA639333:1800000000.000020","model":""},"created_at":"2027-01-14T10:00:04.076371Z","expires_at":"2027-01-21T10:00:04.076371Z","revisions":[],"unpriced":null,"flags":[],"requester_has_right":true,"first_asked_at":null}}');
INSERT INTO shop_shop.receipts VALUES ('1a313a3e1d15f46e57a147b', 'buyer', '{"number":"PO-0001","kind":"purchase order","state":"submitted","url":"","handle":{}}', '{"format":1,"question":"submit PO-0001","approvals":[{"approver":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"at":"2027-01-14T10:00:04.434108Z","stands_in_for":null,"standing":false}],"proposal":{"id":"1a313a3e1d15f46e57a147b","target":"shop","operation":"submit_order","version":1,"effect":"posted","preview":{"title":"Submit PO-0001 to Valley Wholesale for £80.00","afterwards":"PO-0001 counts as placed, and goods can be received against it. Nothing is sent to the supplier.","arguments":{"order":"PO-0001"},"sources":[{"account":{"target":"shop","login":"buyer"},"plan":{"table":"items","columns":["sku","name"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"orders","columns":["number","date","supplier","status","needed_by","total"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"order_lines","columns":["order","sku","quantity","received","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"supplier_invoices","columns":["number","date","supplier","supplier_number","order","status","tax","total"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"lines":[{"key":"FLOUR","text":"100 × Bread flour (FLOUR) at £0.80 = £80.00","quantity":"100","unit_cost":"0.80","pack_size":null,"name":"Bread flour"}],"party":"Valley Wholesale","amount":{"amount":"80.00","currency":"GBP"},"facts":[],"notes":[],"unpriced":false,"text_to_copy":"","undoes":[]},"grounds":{"summary":"","reasons":{},"rationale":"","evidence":[],"sources":[],"charts":[],"comparison":null,"flags":[],"blockers":[],"files":[],"memo":{}},"origin":{"kind":"command","question":"submit PO-0001","requester":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"conversation":"slack:T0TEST:C93FA639333 1800000000.000024","turn":"slack:T0TEST:C93FA639333:1800000000.000024","model":""},"created_at":"2027-01-14T10:00:04.305678Z","expires_at":"2027-01-21T10:00:04.305678Z","revisions":[],"unpriced":null,"flags":[],"requester_has_right":true,"first_asked_at":null}}');
INSERT INTO shop_shop.receipts VALUES ('1a313a3e35d71b30284aa60', 'buyer', '{"number":"GR-0001","kind":"goods receipt","state":"draft","url":"","handle":{}}', '{"format":1,"question":"receive PO-0001 40","approvals":[{"approver":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"at":"2027-01-14T10:00:04.810911Z","stands_in_for":null,"standing":false}],"proposal":{"id":"1a313a3e35d71b30284aa60","target":"shop","operation":"goods_receipt","version":1,"effect":"draft","preview":{"title":"Receive 40 bread flour from Valley Wholesale on PO-0001","afterwards":"a draft goods receipt exists in the shop. Next, post it: stock rises only then.","arguments":{"order":"PO-0001","items":[{"sku":"FLOUR","quantity":40}],"reference":""},"sources":[{"account":{"target":"shop","login":"buyer"},"plan":{"table":"items","columns":["sku","name","on_hand","reserved","warehouse"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"sales","columns":["date","sku","quantity"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"orders","columns":["number","date","supplier","status","needed_by"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"order_lines","columns":["order","sku","quantity","received"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"goods_receipts","columns":["number","order","status","reference","sku","quantity"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"supplier_invoices","columns":["number","date","supplier","supplier_number","order","status"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"lines":[{"key":"FLOUR","text":"40 × Bread flour (FLOUR)","quantity":"40","unit_cost":null,"pack_size":null,"name":"Bread flour"}],"party":"Valley Wholesale","amount":null,"facts":[],"notes":[],"unpriced":false,"text_to_copy":"","undoes":[]},"grounds":{"summary":"","reasons":{},"rationale":"","evidence":[],"sources":[],"charts":[],"comparison":null,"flags":[],"blockers":[],"files":[],"memo":{}},"origin":{"kind":"command","question":"receive PO-0001 40","requester":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"conversation":"slack:T0TEST:C93FA639333 1800000000.000028","turn":"slack:T0TEST:C93FA639333:1800000000.000028","model":""},"created_at":"2027-01-14T10:00:04.701572Z","expires_at":"2027-01-21T10:00:04.701572Z","revisions":[],"unpriced":null,"flags":[],"requester_has_right":true,"first_asked_at":null}}');
INSERT INTO shop_shop.receipts VALUES ('1a313a3e5164f532ea3bc40', 'buyer', '{"number":"GR-0001","kind":"goods receipt","state":"posted","url":"","handle":{}}', '{"format":1,"question":"post GR-0001","approvals":[{"approver":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"at":"2027-01-14T10:00:05.271430Z","stands_in_for":null,"standing":false}],"proposal":{"id":"1a313a3e5164f532ea3bc40","target":"shop","operation":"post_receipt","version":1,"effect":"posted","preview":{"title":"Post GR-0001: add 40 bread flour from Valley Wholesale to stock","afterwards":"the goods are on hand, and count as received on PO-0001.","arguments":{"receipt":"GR-0001"},"sources":[{"account":{"target":"shop","login":"buyer"},"plan":{"table":"items","columns":["sku","name","on_hand","reserved","warehouse"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"sales","columns":["date","sku","quantity"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"orders","columns":["number","date","supplier","status","needed_by"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"order_lines","columns":["order","sku","quantity","received"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"goods_receipts","columns":["number","order","status","reference","sku","quantity"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"supplier_invoices","columns":["number","date","supplier","supplier_number","order","status"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"lines":[{"key":"FLOUR","text":"40 × Bread flour (FLOUR)","quantity":"40","unit_cost":null,"pack_size":null,"name":"Bread flour"}],"party":"Valley Wholesale","amount":null,"facts":[],"notes":[],"unpriced":false,"text_to_copy":"","undoes":[]},"grounds":{"summary":"","reasons":{},"rationale":"","evidence":[],"sources":[],"charts":[],"comparison":null,"flags":[],"blockers":[],"files":[],"memo":{}},"origin":{"kind":"command","question":"post GR-0001","requester":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"conversation":"slack:T0TEST:C93FA639333 1800000000.000032","turn":"slack:T0TEST:C93FA639333:1800000000.000032","model":""},"created_at":"2027-01-14T10:00:05.142484Z","expires_at":"2027-01-21T10:00:05.142484Z","revisions":[],"unpriced":null,"flags":[],"requester_has_right":true,"first_asked_at":null}}');
INSERT INTO shop_shop.receipts VALUES ('1a313a3f19e5fe8cb54cdc3', 'accountant', '{"number":"PI-0001","kind":"supplier invoice","state":"draft","url":"","handle":{}}', '{"format":1,"question":"bill.pdf","approvals":[{"approver":{"account":{"target":"shop","login":"accountant"},"chat_id":"slack:T0TEST:UFDEE430D40","name":"Ada"},"at":"2027-01-14T10:00:08.873440Z","stands_in_for":null,"standing":false}],"proposal":{"id":"1a313a3f19e5fe8cb54cdc3","target":"shop","operation":"supplier_invoice","version":1,"effect":"draft","preview":{"title":"Book invoice 3411 from Valley Wholesale for £38.40","afterwards":"a draft supplier invoice dated 2026-03-17 exists in the shop. Nothing is paid.","arguments":{"supplier":"Valley Wholesale","number":"3411","issued_on":"2026-03-17","lines":[{"description":"Strong white flour","quantity":"40","amount":"32.00","sku":"FLOUR"}],"tax":"6.40","total":"38.40","currency":"GBP","order":null},"sources":[{"account":{"target":"shop","login":"accountant"},"plan":{"table":"items","columns":["sku","name"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"accountant"},"plan":{"table":"orders","columns":["number","date","supplier","status","needed_by","total"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"accountant"},"plan":{"table":"order_lines","columns":["order","sku","quantity","received","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"accountant"},"plan":{"table":"supplier_invoices","columns":["number","date","supplier","supplier_number","order","status","tax","total"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"lines":[{"key":"FLOUR","text":"40 × Strong white flour: £32.00","quantity":"40","unit_cost":null,"pack_size":null,"name":""},{"key":"tax","text":"Tax: £6.40","quantity":null,"unit_cost":null,"pack_size":null,"name":""}],"party":"Valley Wholesale","amount":{"amount":"38.40","currency":"GBP"},"facts":[],"notes":[],"unpriced":false,"text_to_copy":"","undoes":[]},"grounds":{"summary":"Read from bill.pdf, using the PDF''s text. Details has the original and every row.","reasons":{"FLOUR":"Matched to Bread flour (FLOUR)."},"rationale":"","evidence":[{"title":"the lines read from bill.pdf","sources":[],"columns":["code","description","quantity","unit_price","amount"],"rows":[["VW-1","Strong white flour","40","0.80","32.00"]],"truncated":false}],"sources":[{"account":{"target":"shop","login":"accountant"},"plan":{"table":"items","columns":["sku","name"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"accountant"},"plan":{"table":"suppliers","columns":["name"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"accountant"},"plan":{"table":"orders","columns":["number","date","supplier","status","needed_by","total"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"accountant"},"plan":{"table":"order_lines","columns":["order","sku","quantity","received","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"accountant"},"plan":{"table":"supplier_invoices","columns":["number","date","supplier","supplier_number","order","status","tax","total"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"charts":[],"comparison":{"columns":["Line","Read","Proposed","Ordered"],"rows":[["Total","£38.40","£38.40","–"],["Strong white flour","40 × £0.80","40 × £0.80","–"],["Tax","£6.40","£6.40","–"],["Number","3411","3411","–"],["Date","2026-03-17","2026-03-17","–"],["Supplier","Valley Wholesale","Valley Wholesale","–"]],"kind":"grid"},"flags":[],"blockers":[],"files":["971eafaab209da43fa7a5806becd15e71a04ff021cb1f64382bf219f19741233"],"memo":{"captured":{"name":"bill.pdf","digest":"971eafaab209da43fa7a5806becd15e71a04ff021cb1f64382bf219f19741233","reading":{"kind":"invoice","supplier":"Valley Wholesale","number":"3411","date":"2026-03-17","currency":"GBP","order":null,"lines":[{"description":"Strong white flour","quantity":"40","unit_price":"0.80","amount":"32.00","code":"VW-1","discounted":false}],"adjustments":[],"tax":"6.40","total":"38.40","doubts":[],"sources":["the PDF''s text"]},"answers":{}},"items":{"code vw 1":"FLOUR"},"suppliers":{}}},"origin":{"kind":"invoice","question":"bill.pdf","requester":{"account":{"target":"shop","login":"accountant"},"chat_id":"slack:T0TEST:UFDEE430D40","name":"Ada"},"conversation":"slack:T0TEST:C93FA639333 1800000000.000036","turn":"slack:T0TEST:C93FA639333:1800000000.000036","model":""},"created_at":"2027-01-14T10:00:08.350379Z","expires_at":"2027-01-21T10:00:08.350379Z","revisions":[{"of":"1a313a3ef853f51bda24b61","cause":"edit","by":{"account":{"target":"shop","login":"accountant"},"chat_id":"slack:T0TEST:UFDEE430D40","name":"Ada"},"changes":["Strong white flour: sku none → FLOUR"]}],"unpriced":null,"flags":[],"requester_has_right":true,"first_asked_at":"2027-01-14T10:00:07.813567Z"}}');
INSERT INTO shop_shop.receipts VALUES ('1a313a3f59ef06b40e5b8f5', 'buyer', '{"number":"PO-0001","kind":"purchase order","state":"closed","url":"","handle":{}}', '{"format":1,"question":"close PO-0001","approvals":[{"approver":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"at":"2027-01-14T10:00:09.531497Z","stands_in_for":null,"standing":false}],"proposal":{"id":"1a313a3f59ef06b40e5b8f5","target":"shop","operation":"close_order","version":1,"effect":"posted","preview":{"title":"Close PO-0001 from Valley Wholesale, dropping the 60 pieces still to come","afterwards":"what has arrived stays, and the rest no longer counts as on order. Nothing is sent to the supplier.","arguments":{"order":"PO-0001"},"sources":[{"account":{"target":"shop","login":"buyer"},"plan":{"table":"items","columns":["sku","name","on_hand","reserved","warehouse"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"sales","columns":["date","sku","quantity"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"orders","columns":["number","date","supplier","status","needed_by"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"order_lines","columns":["order","sku","quantity","received"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"goods_receipts","columns":["number","order","status","reference","sku","quantity"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"supplier_invoices","columns":["number","date","supplier","supplier_number","order","status"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"lines":[{"key":"FLOUR","text":"60 × Bread flour (FLOUR)","quantity":"60","unit_cost":null,"pack_size":null,"name":"Bread flour"}],"party":"Valley Wholesale","amount":null,"facts":[{"label":"The FLOUR still to come","value":"60","kind":"","number":null}],"notes":[],"unpriced":false,"text_to_copy":"","undoes":[]},"grounds":{"summary":"","reasons":{},"rationale":"","evidence":[],"sources":[],"charts":[],"comparison":null,"flags":[],"blockers":[],"files":[],"memo":{}},"origin":{"kind":"command","question":"close PO-0001","requester":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"conversation":"slack:T0TEST:C93FA639333 1800000000.000047","turn":"slack:T0TEST:C93FA639333:1800000000.000047","model":""},"created_at":"2027-01-14T10:00:09.374321Z","expires_at":"2027-01-21T10:00:09.374321Z","revisions":[],"unpriced":null,"flags":[],"requester_has_right":true,"first_asked_at":null}}');
INSERT INTO shop_shop.receipts VALUES ('1a313a3f7fc2361ad627f8a', 'buyer', '{"number":"PO-0002","kind":"purchase order","state":"draft","url":"","handle":{}}', '{"format":1,"question":"order 200 tea","approvals":[{"approver":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"at":"2027-01-14T10:00:10.206782Z","stands_in_for":null,"standing":false}],"proposal":{"id":"1a313a3f7fc2361ad627f8a","target":"shop","operation":"purchase_order","version":1,"effect":"draft","preview":{"title":"Order 200 breakfast tea from Valley Wholesale for £8.50","afterwards":"a draft purchase order exists in the shop. Nothing is sent to the supplier.","arguments":{"supplier":"Valley Wholesale","items":[{"sku":"TEA","quantity":200}],"needed_by":null},"sources":[{"account":{"target":"shop","login":"buyer"},"plan":{"table":"items","columns":["sku","name"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"prices","columns":["supplier","sku","pack_size","min_order","lead_time_days","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"order_lines","columns":["order","sku"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"lines":[{"key":"TEA","text":"200 × Breakfast tea (TEA) at £0.0425 = £8.50","quantity":"200","unit_cost":"0.0425","pack_size":100,"name":"Breakfast tea"}],"party":"Valley Wholesale","amount":{"amount":"8.50","currency":"GBP"},"facts":[{"label":"The latest order for TEA","value":"none","kind":"latest order","number":"0"},{"label":"The unit cost of TEA","value":"£0.0425","kind":"","number":"0.0425"}],"notes":[],"unpriced":false,"text_to_copy":"","undoes":[]},"grounds":{"summary":"Breakfast tea is not below its reorder level.","reasons":{"TEA":"Sells 2.5 a day ▆▇▆▇▆▇▆▇; 900 on hand − 10 reserved + 0 on order = 890, which is 356 days of cover (runs out 5 Jan 2028), and delivery takes 3 days. Reorder level 27.\nNo other supplier to compare."},"rationale":"","evidence":[{"title":"Stock, sales and supply on 2027-01-14","sources":[{"account":{"target":"shop","login":"buyer"},"plan":{"table":"items","columns":["sku","name","on_hand","reserved","warehouse"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"sales","columns":["date","sku","quantity"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"prices","columns":["supplier","sku","pack_size","min_order","lead_time_days"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"orders","columns":["number","date","supplier","status","needed_by"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"order_lines","columns":["order","sku","quantity","received"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"prices","columns":["supplier","sku","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"purchases","columns":["supplier","sku","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"order_lines","columns":["order","sku","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"columns":["sku","name","sold","days","sold_out_days","per_day","forecast_per_day","on_hand","reserved","on_order","proposed","days_of_cover","runs_out","lead_time_days","reorder_level","quantity","unit_cost","paid_mean","paid_deviation","next_best","next_best_unit_cost"],"rows":[["TEA","Breakfast tea",75.0,30,0,2.5,2.536,900.0,10.0,0.0,0.0,356,"2028-01-05",3,27,200,"0.0425",0.0425,0.0,null,null]],"truncated":false}],"sources":[],"charts":[{"title":"Breakfast tea (TEA)","labels":["12 Nov","13 Nov","14 Nov","15 Nov","16 Nov","17 Nov","18 Nov","19 Nov","20 Nov","21 Nov","22 Nov","23 Nov","24 Nov","25 Nov","26 Nov","27 Nov","28 Nov","29 Nov","30 Nov","1 Dec","2 Dec","3 Dec","4 Dec","5 Dec","6 Dec","7 Dec","8 Dec","9 Dec","10 Dec","11 Dec","12 Dec","13 Dec","14 Dec","15 Dec","16 Dec","17 Dec","18 Dec","19 Dec","20 Dec","21 Dec","22 Dec","23 Dec","24 Dec","25 Dec","26 Dec","27 Dec","28 Dec","29 Dec","30 Dec","31 Dec","1 Jan","2 Jan","3 Jan","4 Jan","5 Jan","6 Jan","14 Jan","15 Jan","16 Jan","17 Jan","18 Jan","19 Jan","20 Jan","21 Jan","22 Jan","23 Jan","24 Jan","25 Jan","26 Jan","27 Jan","28 Jan","29 Jan","30 Jan","31 Jan","1 Feb","2 Feb","3 Feb","4 Feb","5 Feb","6 Feb","7 Feb","8 Feb","9 Feb","10 Feb","11 Feb","12 Feb","13 Feb","14 Feb"],"series":[{"name":"Sold each day","values":[0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null],"style":"bars"},{"name":"Stock without this order","values":[null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,890.0,887.5,885.0,882.5,880.0,877.5,875.0,872.5,870.0,867.5,865.0,862.5,860.0,857.5,855.0,852.5,850.0,847.5,845.0,842.5,840.0,837.5,835.0,832.5,830.0,827.5,825.0,822.5,820.0,817.5,815.0,812.5],"style":"dashed"},{"name":"Stock with this order","values":[null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,885.0,1082.5,1080.0,1077.5,1075.0,1072.5,1070.0,1067.5,1065.0,1062.5,1060.0,1057.5,1055.0,1052.5,1050.0,1047.5,1045.0,1042.5,1040.0,1037.5,1035.0,1032.5,1030.0,1027.5,1025.0,1022.5,1020.0,1017.5,1015.0,1012.5],"style":"line"}],"kind":"chart"}],"comparison":null,"flags":[],"blockers":[],"files":[],"memo":{"calibration":{"safety":3.0,"agility":0.5,"turnover":0.0,"fill_rate":0.95,"measured_fill_rate":null,"replayed_days":0}}},"origin":{"kind":"command","question":"order 200 tea","requester":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"conversation":"slack:T0TEST:C93FA639333 1800000000.000051","turn":"slack:T0TEST:C93FA639333:1800000000.000051","model":""},"created_at":"2027-01-14T10:00:09.980991Z","expires_at":"2027-01-21T10:00:09.980991Z","revisions":[],"unpriced":null,"flags":[],"requester_has_right":true,"first_asked_at":null}}');
INSERT INTO shop_shop.receipts VALUES ('1a313a3f9f611cce784c505', 'buyer', '{"number":"PO-0002","kind":"purchase order","state":"cancelled","url":"","handle":{}}', '{"format":1,"question":"undo PO-0002","approvals":[{"approver":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"at":"2027-01-14T10:00:10.577672Z","stands_in_for":null,"standing":false}],"proposal":{"id":"1a313a3f9f611cce784c505","target":"shop","operation":"cancel_order","version":1,"effect":"posted","preview":{"title":"Cancel PO-0002 from Valley Wholesale","afterwards":"PO-0002 is cancelled, and stays on record. Nothing is sent to the supplier.","arguments":{"order":"PO-0002"},"sources":[{"account":{"target":"shop","login":"buyer"},"plan":{"table":"items","columns":["sku","name","on_hand","reserved","warehouse"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"sales","columns":["date","sku","quantity"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"orders","columns":["number","date","supplier","status","needed_by"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"order_lines","columns":["order","sku","quantity","received"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"goods_receipts","columns":["number","order","status","reference","sku","quantity"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"supplier_invoices","columns":["number","date","supplier","supplier_number","order","status"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"lines":[{"key":"PO-0002","text":"Cancel purchase order PO-0002","quantity":null,"unit_cost":null,"pack_size":null,"name":""}],"party":"Valley Wholesale","amount":null,"facts":[{"label":"PO-0002","value":"draft","kind":"","number":null}],"notes":[],"unpriced":false,"text_to_copy":"","undoes":["PO-0002"]},"grounds":{"summary":"","reasons":{},"rationale":"","evidence":[],"sources":[],"charts":[],"comparison":null,"flags":[],"blockers":[],"files":[],"memo":{}},"origin":{"kind":"command","question":"undo PO-0002","requester":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"conversation":"slack:T0TEST:C93FA639333 1800000000.000055","turn":"slack:T0TEST:C93FA639333:1800000000.000055","model":""},"created_at":"2027-01-14T10:00:10.486466Z","expires_at":"2027-01-21T10:00:10.486466Z","revisions":[],"unpriced":null,"flags":[],"requester_has_right":true,"first_asked_at":null}}');
INSERT INTO shop_shop.receipts VALUES ('1a313a3fe91f6e19aff8246', 'buyer2', '{"number":"PO-0003","kind":"purchase order","state":"draft","url":"","handle":{}}', '{"format":1,"question":"order 300 tea","approvals":[{"approver":{"account":{"target":"shop","login":"buyer2"},"chat_id":"slack:T0TEST:U81B637D8FC","name":"Bob"},"at":"2027-01-14T10:00:11.821602Z","stands_in_for":null,"standing":false}],"proposal":{"id":"1a313a3fe91f6e19aff8246","target":"shop","operation":"purchase_order","version":1,"effect":"draft","preview":{"title":"Order 300 breakfast tea from Valley Wholesale for £15.00","afterwards":"a draft purchase order exists in the shop. Nothing is sent to the supplier.","arguments":{"supplier":"Valley Wholesale","items":[{"sku":"TEA","quantity":300}],"needed_by":null},"sources":[{"account":{"target":"shop","login":"buyer"},"plan":{"table":"items","columns":["sku","name"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"prices","columns":["supplier","sku","pack_size","min_order","lead_time_days","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"order_lines","columns":["order","sku"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"lines":[{"key":"TEA","text":"300 × Breakfast tea (TEA) at £0.05 = £15.00","quantity":"300","unit_cost":"0.05","pack_size":100,"name":"Breakfast tea"}],"party":"Valley Wholesale","amount":{"amount":"15.00","currency":"GBP"},"facts":[{"label":"The latest order for TEA","value":"none","kind":"latest order","number":"0"},{"label":"The unit cost of TEA","value":"£0.05","kind":"","number":"0.05"}],"notes":[],"unpriced":false,"text_to_copy":"","undoes":[]},"grounds":{"summary":"Breakfast tea is not below its reorder level.","reasons":{"TEA":"Sells 2.5 a day ▆▇▆▇▆▇▆▇; 900 on hand − 10 reserved + 0 on order = 890, which is 356 days of cover (runs out 5 Jan 2028), and delivery takes 3 days. Reorder level 27.\nNo other supplier to compare."},"rationale":"","evidence":[{"title":"Stock, sales and supply on 2027-01-14","sources":[{"account":{"target":"shop","login":"buyer"},"plan":{"table":"items","columns":["sku","name","on_hand","reserved","warehouse"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"sales","columns":["date","sku","quantity"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"prices","columns":["supplier","sku","pack_size","min_order","lead_time_days"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"orders","columns":["number","date","supplier","status","needed_by"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"order_lines","columns":["order","sku","quantity","received"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"prices","columns":["supplier","sku","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"purchases","columns":["supplier","sku","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"order_lines","columns":["order","sku","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"columns":["sku","name","sold","days","sold_out_days","per_day","forecast_per_day","on_hand","reserved","on_order","proposed","days_of_cover","runs_out","lead_time_days","reorder_level","quantity","unit_cost","paid_mean","paid_deviation","next_best","next_best_unit_cost"],"rows":[["TEA","Breakfast tea",75.0,30,0,2.5,2.536,900.0,10.0,0.0,0.0,356,"2028-01-05",3,27,300,"0.0425",0.0425,0.0,null,null]],"truncated":false}],"sources":[],"charts":[{"title":"Breakfast tea (TEA)","labels":["12 Nov","13 Nov","14 Nov","15 Nov","16 Nov","17 Nov","18 Nov","19 Nov","20 Nov","21 Nov","22 Nov","23 Nov","24 Nov","25 Nov","26 Nov","27 Nov","28 Nov","29 Nov","30 Nov","1 Dec","2 Dec","3 Dec","4 Dec","5 Dec","6 Dec","7 Dec","8 Dec","9 Dec","10 Dec","11 Dec","12 Dec","13 Dec","14 Dec","15 Dec","16 Dec","17 Dec","18 Dec","19 Dec","20 Dec","21 Dec","22 Dec","23 Dec","24 Dec","25 Dec","26 Dec","27 Dec","28 Dec","29 Dec","30 Dec","31 Dec","1 Jan","2 Jan","3 Jan","4 Jan","5 Jan","6 Jan","14 Jan","15 Jan","16 Jan","17 Jan","18 Jan","19 Jan","20 Jan","21 Jan","22 Jan","23 Jan","24 Jan","25 Jan","26 Jan","27 Jan","28 Jan","29 Jan","30 Jan","31 Jan","1 Feb","2 Feb","3 Feb","4 Feb","5 Feb","6 Feb","7 Feb","8 Feb","9 Feb","10 Feb","11 Feb","12 Feb","13 Feb","14 Feb"],"series":[{"name":"Sold each day","values":[0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,0.0,5.0,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null],"style":"bars"},{"name":"Stock without this order","values":[null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,890.0,887.5,885.0,882.5,880.0,877.5,875.0,872.5,870.0,867.5,865.0,862.5,860.0,857.5,855.0,852.5,850.0,847.5,845.0,842.5,840.0,837.5,835.0,832.5,830.0,827.5,825.0,822.5,820.0,817.5,815.0,812.5],"style":"dashed"},{"name":"Stock with this order","values":[null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,885.0,1182.5,1180.0,1177.5,1175.0,1172.5,1170.0,1167.5,1165.0,1162.5,1160.0,1157.5,1155.0,1152.5,1150.0,1147.5,1145.0,1142.5,1140.0,1137.5,1135.0,1132.5,1130.0,1127.5,1125.0,1122.5,1120.0,1117.5,1115.0,1112.5],"style":"line"}],"kind":"chart"}],"comparison":null,"flags":[],"blockers":[],"files":[],"memo":{"calibration":{"safety":3.0,"agility":0.5,"turnover":0.0,"fill_rate":0.95,"measured_fill_rate":null,"replayed_days":0}}},"origin":{"kind":"command","question":"order 300 tea","requester":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"conversation":"slack:T0TEST:C93FA639333 1800000000.000071","turn":"slack:T0TEST:C93FA639333:1800000000.000071","model":""},"created_at":"2027-01-14T10:00:11.665745Z","expires_at":"2027-01-21T10:00:11.665745Z","revisions":[{"of":"1a313a3fddcccb18eeda06c","cause":"stale","by":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"changes":["The unit cost of TEA was £0.0425, now £0.05","The total was £12.75, now £15.00"]}],"unpriced":null,"flags":[],"requester_has_right":true,"first_asked_at":"2027-01-14T10:00:11.484826Z"}}');
INSERT INTO shop_shop.receipts VALUES ('1a313a40028ae79b7d33b9b', 'manager', '{"number":"PO-0004","kind":"purchase order","state":"draft","url":"","handle":{}}', '{"format":1,"question":"low-stock","approvals":[{"approver":{"account":{"target":"shop","login":"manager"},"chat_id":"","name":""},"at":"2027-01-14T10:00:12.145249Z","stands_in_for":null,"standing":true}],"proposal":{"id":"1a313a40028ae79b7d33b9b","target":"shop","operation":"purchase_order","version":1,"effect":"draft","preview":{"title":"Order 69 coffee beans from Harbour Roasters for £603.75","afterwards":"a draft purchase order exists in the shop. Nothing is sent to the supplier.","arguments":{"supplier":"Harbour Roasters","items":[{"sku":"BEANS","quantity":69}],"needed_by":null},"sources":[{"account":{"target":"shop","login":"viewer"},"plan":{"table":"items","columns":["sku","name"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"prices","columns":["supplier","sku","pack_size","min_order","lead_time_days","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"order_lines","columns":["order","sku"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"lines":[{"key":"BEANS","text":"69 × Coffee beans (BEANS) at £8.75 = £603.75","quantity":"69","unit_cost":"8.75","pack_size":1,"name":"Coffee beans"}],"party":"Harbour Roasters","amount":{"amount":"603.75","currency":"GBP"},"facts":[{"label":"The latest order for BEANS","value":"none","kind":"latest order","number":"0"},{"label":"The unit cost of BEANS","value":"£8.75","kind":"","number":"8.75"}],"notes":[],"unpriced":false,"text_to_copy":"","undoes":[]},"grounds":{"summary":"Coffee beans has run out.","reasons":{"BEANS":"Sells 3.0 a day ▇▇▇▇▇▇▇▇; 0 on hand − 0 reserved + 0 on order = 0, so it has run out, and delivery takes 5 days. Reorder level 30.\nNo other supplier to compare."},"rationale":"","evidence":[{"title":"Stock, sales and supply on 2027-01-14","sources":[{"account":{"target":"shop","login":"viewer"},"plan":{"table":"items","columns":["sku","name","on_hand","reserved","warehouse"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"sales","columns":["date","sku","quantity"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"prices","columns":["supplier","sku","pack_size","min_order","lead_time_days"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"orders","columns":["number","date","supplier","status","needed_by"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"order_lines","columns":["order","sku","quantity","received"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"prices","columns":["supplier","sku","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"purchases","columns":["supplier","sku","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"order_lines","columns":["order","sku","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"columns":["sku","name","sold","days","sold_out_days","per_day","forecast_per_day","on_hand","reserved","on_order","proposed","days_of_cover","runs_out","lead_time_days","reorder_level","quantity","unit_cost","paid_mean","paid_deviation","next_best","next_best_unit_cost"],"rows":[["BEANS","Coffee beans",90.0,30,0,3.0,2.964,0.0,0.0,0.0,0.0,0,"2027-01-14",5,30,69,"8.75",8.75,0.0,null,null]],"truncated":false}],"sources":[],"charts":[{"title":"Coffee beans (BEANS)","labels":["12 Nov","13 Nov","14 Nov","15 Nov","16 Nov","17 Nov","18 Nov","19 Nov","20 Nov","21 Nov","22 Nov","23 Nov","24 Nov","25 Nov","26 Nov","27 Nov","28 Nov","29 Nov","30 Nov","1 Dec","2 Dec","3 Dec","4 Dec","5 Dec","6 Dec","7 Dec","8 Dec","9 Dec","10 Dec","11 Dec","12 Dec","13 Dec","14 Dec","15 Dec","16 Dec","17 Dec","18 Dec","19 Dec","20 Dec","21 Dec","22 Dec","23 Dec","24 Dec","25 Dec","26 Dec","27 Dec","28 Dec","29 Dec","30 Dec","31 Dec","1 Jan","2 Jan","3 Jan","4 Jan","5 Jan","6 Jan","14 Jan","15 Jan","16 Jan","17 Jan","18 Jan","19 Jan","20 Jan","21 Jan","22 Jan","23 Jan","24 Jan","25 Jan","26 Jan","27 Jan","28 Jan","29 Jan","30 Jan","31 Jan","1 Feb","2 Feb","3 Feb","4 Feb","5 Feb","6 Feb","7 Feb","8 Feb","9 Feb","10 Feb","11 Feb","12 Feb","13 Feb","14 Feb","15 Feb","16 Feb"],"series":[{"name":"Sold each day","values":[2.0,3.0,4.0,2.0,3.0,4.0,2.0,3.0,4.0,2.0,3.0,4.0,2.0,3.0,4.0,2.0,3.0,4.0,2.0,3.0,4.0,2.0,3.0,4.0,2.0,3.0,4.0,2.0,3.0,4.0,2.0,3.0,4.0,2.0,3.0,4.0,2.0,3.0,4.0,2.0,3.0,4.0,2.0,3.0,4.0,2.0,3.0,4.0,2.0,3.0,4.0,2.0,3.0,4.0,2.0,3.0,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null],"style":"bars"},{"name":"Stock without this order","values":[null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0],"style":"dashed"},{"name":"Stock with this order","values":[null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,0.0,69.0,66.0,63.0,60.0,57.0,54.0,51.0,48.0,45.0,42.0,39.0,36.0,33.0,30.0,27.0,24.0,21.0,18.0,15.0,12.0,9.0,6.0,3.0,0.0,0.0,0.0,0.0,0.0,0.0],"style":"line"}],"kind":"chart"}],"comparison":null,"flags":[],"blockers":[],"files":[],"memo":{"calibration":{"safety":3.0,"agility":0.5,"turnover":0.0,"fill_rate":0.95,"measured_fill_rate":null,"replayed_days":0}}},"origin":{"kind":"sweep","question":"low-stock","requester":{"account":{"target":"shop","login":"viewer"},"chat_id":"","name":""},"conversation":"","turn":"","model":""},"created_at":"2027-01-14T10:00:12.072625Z","expires_at":"2027-01-21T10:00:12.072625Z","revisions":[],"unpriced":null,"flags":[],"requester_has_right":false,"first_asked_at":null}}');
INSERT INTO shop_shop.receipts VALUES ('1a313a401090f97d78140d9', 'manager', '{"number":"PO-0005","kind":"purchase order","state":"draft","url":"","handle":{}}', '{"format":1,"question":"low-stock","approvals":[{"approver":{"account":{"target":"shop","login":"manager"},"chat_id":"","name":""},"at":"2027-01-14T10:00:12.334364Z","stands_in_for":null,"standing":true}],"proposal":{"id":"1a313a401090f97d78140d9","target":"shop","operation":"purchase_order","version":1,"effect":"draft","preview":{"title":"Order 48 oat milk from Northfield Dairy for £62.40","afterwards":"a draft purchase order exists in the shop. Nothing is sent to the supplier.","arguments":{"supplier":"Northfield Dairy","items":[{"sku":"OAT","quantity":48}],"needed_by":null},"sources":[{"account":{"target":"shop","login":"viewer"},"plan":{"table":"items","columns":["sku","name"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"prices","columns":["supplier","sku","pack_size","min_order","lead_time_days","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"order_lines","columns":["order","sku"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"lines":[{"key":"OAT","text":"48 × Oat milk (OAT) at £1.30 = £62.40","quantity":"48","unit_cost":"1.30","pack_size":12,"name":"Oat milk"}],"party":"Northfield Dairy","amount":{"amount":"62.40","currency":"GBP"},"facts":[{"label":"The latest order for OAT","value":"none","kind":"latest order","number":"0"},{"label":"The unit cost of OAT","value":"£1.30","kind":"","number":"1.30"}],"notes":[],"unpriced":false,"text_to_copy":"","undoes":[]},"grounds":{"summary":"Oat milk will run out before a delivery can come.","reasons":{"OAT":"Sells 2.0 a day ▇▇▇▇▇▇▇▇; 14 on hand − 2 reserved + 0 on order = 12, which is 6 days of cover (runs out 20 Jan), and delivery takes 7 days. Reorder level 26.\nBest price a piece; next best is Valley Wholesale, £60.90 for 42 in 7 days."},"rationale":"","evidence":[{"title":"Stock, sales and supply on 2027-01-14","sources":[{"account":{"target":"shop","login":"viewer"},"plan":{"table":"items","columns":["sku","name","on_hand","reserved","warehouse"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"sales","columns":["date","sku","quantity"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"prices","columns":["supplier","sku","pack_size","min_order","lead_time_days"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"orders","columns":["number","date","supplier","status","needed_by"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"order_lines","columns":["order","sku","quantity","received"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"prices","columns":["supplier","sku","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"purchases","columns":["supplier","sku","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"viewer"},"plan":{"table":"order_lines","columns":["order","sku","unit_cost"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"columns":["sku","name","sold","days","sold_out_days","per_day","forecast_per_day","on_hand","reserved","on_order","proposed","days_of_cover","runs_out","lead_time_days","reorder_level","quantity","unit_cost","paid_mean","paid_deviation","next_best","next_best_unit_cost"],"rows":[["OAT","Oat milk",59.0,30,0,1.967,2.0,14.0,2.0,0.0,0.0,6,"2027-01-20",7,26,48,"1.30",1.3,0.0,"Valley Wholesale","1.45"]],"truncated":false}],"sources":[],"charts":[{"title":"Oat milk (OAT)","labels":["12 Nov","13 Nov","14 Nov","15 Nov","16 Nov","17 Nov","18 Nov","19 Nov","20 Nov","21 Nov","22 Nov","23 Nov","24 Nov","25 Nov","26 Nov","27 Nov","28 Nov","29 Nov","30 Nov","1 Dec","2 Dec","3 Dec","4 Dec","5 Dec","6 Dec","7 Dec","8 Dec","9 Dec","10 Dec","11 Dec","12 Dec","13 Dec","14 Dec","15 Dec","16 Dec","17 Dec","18 Dec","19 Dec","20 Dec","21 Dec","22 Dec","23 Dec","24 Dec","25 Dec","26 Dec","27 Dec","28 Dec","29 Dec","30 Dec","31 Dec","1 Jan","2 Jan","3 Jan","4 Jan","5 Jan","6 Jan","14 Jan","15 Jan","16 Jan","17 Jan","18 Jan","19 Jan","20 Jan","21 Jan","22 Jan","23 Jan","24 Jan","25 Jan","26 Jan","27 Jan","28 Jan","29 Jan","30 Jan","31 Jan","1 Feb","2 Feb","3 Feb","4 Feb","5 Feb","6 Feb","7 Feb","8 Feb","9 Feb","10 Feb","11 Feb","12 Feb","13 Feb","14 Feb","15 Feb","16 Feb","17 Feb","18 Feb"],"series":[{"name":"Sold each day","values":[2.0,3.0,1.0,2.0,2.0,3.0,1.0,2.0,2.0,3.0,1.0,2.0,2.0,3.0,1.0,2.0,2.0,3.0,1.0,2.0,2.0,3.0,1.0,2.0,2.0,3.0,1.0,2.0,2.0,3.0,1.0,2.0,2.0,3.0,1.0,2.0,2.0,3.0,1.0,2.0,2.0,3.0,1.0,2.0,2.0,3.0,1.0,2.0,2.0,3.0,1.0,2.0,2.0,3.0,1.0,2.0,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null],"style":"bars"},{"name":"Stock without this order","values":[null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,12.0,10.0,8.1,6.1,4.1,2.2,0.2,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0],"style":"dashed"},{"name":"Stock with this order","values":[null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,0.2,48.0,46.0,44.1,42.1,40.1,38.2,36.2,34.2,32.3,30.3,28.3,26.4,24.4,22.4,20.5,18.5,16.5,14.6,12.6,10.6,8.7,6.7,4.7,2.8,0.8,0.0,0.0,0.0,0.0],"style":"line"}],"kind":"chart"}],"comparison":null,"flags":[],"blockers":[],"files":[],"memo":{"calibration":{"safety":3.0,"agility":0.5,"turnover":0.0,"fill_rate":0.95,"measured_fill_rate":null,"replayed_days":0}}},"origin":{"kind":"sweep","question":"low-stock","requester":{"account":{"target":"shop","login":"viewer"},"chat_id":"","name":""},"conversation":"","turn":"","model":""},"created_at":"2027-01-14T10:00:12.297689Z","expires_at":"2027-01-21T10:00:12.297689Z","revisions":[],"unpriced":null,"flags":[],"requester_has_right":false,"first_asked_at":null}}');
INSERT INTO shop_shop.receipts VALUES ('1a313a401e6a4298ee22835', 'buyer', '{"number":"PO-0005","kind":"purchase order","state":"cancelled","url":"","handle":{}}', '{"format":1,"question":"undo PO-0005","approvals":[{"approver":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"at":"2027-01-14T10:00:12.590323Z","stands_in_for":null,"standing":false}],"proposal":{"id":"1a313a401e6a4298ee22835","target":"shop","operation":"cancel_order","version":1,"effect":"posted","preview":{"title":"Cancel PO-0005 from Northfield Dairy","afterwards":"PO-0005 is cancelled, and stays on record. Nothing is sent to the supplier.","arguments":{"order":"PO-0005"},"sources":[{"account":{"target":"shop","login":"buyer"},"plan":{"table":"items","columns":["sku","name","on_hand","reserved","warehouse"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"sales","columns":["date","sku","quantity"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"orders","columns":["number","date","supplier","status","needed_by"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"order_lines","columns":["order","sku","quantity","received"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"goods_receipts","columns":["number","order","status","reference","sku","quantity"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}},{"account":{"target":"shop","login":"buyer"},"plan":{"table":"supplier_invoices","columns":["number","date","supplier","supplier_number","order","status"],"joins":[],"filters":[],"group_by":[],"period":null,"aggregates":[],"order_by":[],"limit":50},"query":"","arguments":{}}],"lines":[{"key":"PO-0005","text":"Cancel purchase order PO-0005","quantity":null,"unit_cost":null,"pack_size":null,"name":""}],"party":"Northfield Dairy","amount":null,"facts":[{"label":"PO-0005","value":"draft","kind":"","number":null}],"notes":[],"unpriced":false,"text_to_copy":"","undoes":["PO-0005"]},"grounds":{"summary":"","reasons":{},"rationale":"","evidence":[],"sources":[],"charts":[],"comparison":null,"flags":[],"blockers":[],"files":[],"memo":{}},"origin":{"kind":"command","question":"undo PO-0005","requester":{"account":{"target":"shop","login":"buyer"},"chat_id":"slack:T0TEST:UB6E1557A1E","name":"Bea"},"conversation":"slack:T0TEST:C93FA639333","turn":"slack:T0TEST:UB6E1557A1E:1800000000.000083:trigger.82","model":""},"created_at":"2027-01-14T10:00:12.518485Z","expires_at":"2027-01-21T10:00:12.518485Z","revisions":[],"unpriced":null,"flags":[],"requester_has_right":true,"first_asked_at":null}}');
INSERT INTO shop_shop.sales VALUES ('2027-01-06', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-05', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-04', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-03', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-02', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-01', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-31', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-30', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-29', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-28', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-27', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-26', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-25', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-24', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-23', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-22', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-21', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-20', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-19', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-18', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-17', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-16', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-15', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-14', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-13', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-12', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-11', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-10', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-09', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-08', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-07', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-06', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-05', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-04', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-03', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-02', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-01', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-30', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-29', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-28', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-27', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-26', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-25', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-24', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-23', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-22', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-21', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-20', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-19', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-18', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-17', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-16', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-15', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-14', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-13', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-12', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-11', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-10', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-09', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-08', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-07', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-06', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-05', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-04', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-03', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-02', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-01', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-31', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-30', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-29', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-28', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-27', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-26', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-25', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-24', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-23', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-22', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-21', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-20', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-19', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-18', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-17', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-16', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-15', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-14', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-13', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-12', 'OAT', 3, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-11', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-10', 'OAT', 2, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-09', 'OAT', 1, 2100000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-06', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-05', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-04', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-03', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-02', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-01', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-31', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-30', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-29', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-28', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-27', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-26', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-25', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-24', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-23', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-22', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-21', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-20', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-19', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-18', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-17', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-16', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-15', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-14', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-13', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-12', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-11', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-10', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-09', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-08', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-07', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-06', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-05', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-04', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-03', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-02', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-01', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-30', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-29', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-28', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-27', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-26', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-25', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-24', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-23', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-22', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-21', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-20', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-19', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-18', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-17', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-16', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-15', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-14', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-13', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-12', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-11', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-10', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-09', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-08', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-07', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-06', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-05', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-04', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-03', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-02', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-01', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-31', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-30', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-29', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-28', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-27', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-26', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-25', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-24', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-23', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-22', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-21', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-20', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-19', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-18', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-17', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-16', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-15', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-14', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-13', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-12', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-11', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-10', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-09', 'BUTTER', 1, 3200000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-06', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-05', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-04', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-03', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-02', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-01', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-31', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-30', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-29', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-28', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-27', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-26', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-25', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-24', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-23', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-22', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-21', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-20', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-19', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-18', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-17', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-16', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-15', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-14', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-13', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-12', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-11', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-10', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-09', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-08', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-07', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-06', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-05', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-04', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-03', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-02', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-01', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-30', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-29', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-28', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-27', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-26', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-25', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-24', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-23', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-22', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-21', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-20', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-19', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-18', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-17', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-16', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-15', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-14', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-13', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-12', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-11', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-10', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-09', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-08', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-07', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-06', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-05', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-04', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-03', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-02', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-01', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-31', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-30', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-29', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-28', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-27', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-26', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-25', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-24', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-23', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-22', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-21', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-20', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-19', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-18', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-17', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-16', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-15', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-14', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-13', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-12', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-11', 'BEANS', 3, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-10', 'BEANS', 2, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-09', 'BEANS', 4, 14000000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-06', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-05', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-04', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-03', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-02', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-01', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-31', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-30', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-29', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-28', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-27', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-26', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-25', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-24', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-23', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-22', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-21', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-20', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-19', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-18', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-17', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-16', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-15', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-14', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-13', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-12', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-11', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-10', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-09', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-08', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-07', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-06', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-05', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-04', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-03', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-02', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-01', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-30', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-29', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-28', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-27', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-26', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-25', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-24', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-23', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-22', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-21', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-20', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-19', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-18', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-17', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-16', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-15', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-14', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-13', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-12', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-11', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-10', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-09', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-08', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-07', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-06', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-05', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-04', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-03', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-02', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-01', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-31', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-30', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-29', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-28', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-27', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-26', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-25', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-24', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-23', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-22', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-21', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-20', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-19', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-18', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-17', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-16', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-15', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-14', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-13', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-12', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-11', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-10', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-09', 'FLOUR', 2, 1500000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-06', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-04', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2027-01-02', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-31', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-29', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-27', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-25', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-23', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-21', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-19', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-17', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-15', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-13', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-11', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-09', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-07', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-05', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-03', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-12-01', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-29', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-27', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-25', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-23', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-21', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-19', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-17', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-15', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-13', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-11', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-09', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-07', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-05', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-03', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-11-01', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-30', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-28', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-26', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-24', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-22', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-20', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-18', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-16', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-14', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-12', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.sales VALUES ('2026-10-10', 'TEA', 5, 100000, '');
INSERT INTO shop_shop.stock VALUES ('BUTTER', '', 5, 0);
INSERT INTO shop_shop.stock VALUES ('TEA', '', 900, 10);
INSERT INTO shop_shop.stock VALUES ('FLOUR', '', 440, 0);
INSERT INTO shop_shop.stock VALUES ('BEANS', '', 0, 0);
INSERT INTO shop_shop.stock VALUES ('OAT', '', 14, 2);
INSERT INTO shop_shop.suppliers VALUES ('Northfield Dairy', 'northfield dairy');
INSERT INTO shop_shop.suppliers VALUES ('Valley Wholesale', 'valley wholesale');
INSERT INTO shop_shop.suppliers VALUES ('Harbour Roasters', 'harbour roasters');
ALTER TABLE ONLY shop_shop.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (login);
ALTER TABLE ONLY shop_shop.alembic_version
    ADD CONSTRAINT alembic_version_pkey PRIMARY KEY (version_num);
ALTER TABLE ONLY shop_shop.daily_sales
    ADD CONSTRAINT daily_sales_pkey PRIMARY KEY (sku, day);
ALTER TABLE ONLY shop_shop.goods_receipt_lines
    ADD CONSTRAINT goods_receipt_lines_pkey PRIMARY KEY (goods_receipt_id, sku);
ALTER TABLE ONLY shop_shop.goods_receipts
    ADD CONSTRAINT goods_receipts_number_key UNIQUE (number);
ALTER TABLE ONLY shop_shop.goods_receipts
    ADD CONSTRAINT goods_receipts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY shop_shop.invoice_lines
    ADD CONSTRAINT invoice_lines_pkey PRIMARY KEY (invoice_id, "position");
ALTER TABLE ONLY shop_shop.invoices
    ADD CONSTRAINT invoices_number_key UNIQUE (number);
ALTER TABLE ONLY shop_shop.invoices
    ADD CONSTRAINT invoices_pkey PRIMARY KEY (id);
ALTER TABLE ONLY shop_shop.items
    ADD CONSTRAINT items_key_key UNIQUE (key);
ALTER TABLE ONLY shop_shop.items
    ADD CONSTRAINT items_pkey PRIMARY KEY (sku);
ALTER TABLE ONLY shop_shop.link_codes
    ADD CONSTRAINT link_codes_digest_key UNIQUE (digest);
ALTER TABLE ONLY shop_shop.link_codes
    ADD CONSTRAINT link_codes_pkey PRIMARY KEY (login);
ALTER TABLE ONLY shop_shop.order_lines
    ADD CONSTRAINT order_lines_pkey PRIMARY KEY (sku, order_id);
ALTER TABLE ONLY shop_shop.orders
    ADD CONSTRAINT orders_number_key UNIQUE (number);
ALTER TABLE ONLY shop_shop.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY shop_shop.originals
    ADD CONSTRAINT originals_pkey PRIMARY KEY (document, digest);
ALTER TABLE ONLY shop_shop.prices
    ADD CONSTRAINT prices_pkey PRIMARY KEY (sku, supplier);
ALTER TABLE ONLY shop_shop.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (proposal_id);
ALTER TABLE ONLY shop_shop.stock
    ADD CONSTRAINT stock_pkey PRIMARY KEY (sku, warehouse);
ALTER TABLE ONLY shop_shop.suppliers
    ADD CONSTRAINT suppliers_key_key UNIQUE (key);
ALTER TABLE ONLY shop_shop.suppliers
    ADD CONSTRAINT suppliers_pkey PRIMARY KEY (name);
CREATE INDEX goods_receipts_by_order ON shop_shop.goods_receipts USING btree (order_id);
CREATE INDEX invoice_lines_by_item ON shop_shop.invoice_lines USING btree (invoice_id, sku);
CREATE INDEX invoices_by_order ON shop_shop.invoices USING btree (order_id);
CREATE INDEX invoices_by_supplier ON shop_shop.invoices USING btree (supplier, key);
CREATE INDEX order_lines_by_order ON shop_shop.order_lines USING btree (order_id);
CREATE INDEX orders_by_status ON shop_shop.orders USING btree (status);
CREATE INDEX purchases_by_offer ON shop_shop.purchases USING btree (sku, supplier, unit_cost);
CREATE INDEX sales_by_date ON shop_shop.sales USING btree (date);
CREATE TRIGGER receipts_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON shop_shop.receipts FOR EACH STATEMENT EXECUTE FUNCTION shop_shop.receipts_refuse();
ALTER TABLE ONLY shop_shop.goods_receipt_lines
    ADD CONSTRAINT goods_receipt_lines_goods_receipt_id_fkey FOREIGN KEY (goods_receipt_id) REFERENCES shop_shop.goods_receipts(id);
ALTER TABLE ONLY shop_shop.goods_receipt_lines
    ADD CONSTRAINT goods_receipt_lines_sku_fkey FOREIGN KEY (sku) REFERENCES shop_shop.items(sku);
ALTER TABLE ONLY shop_shop.goods_receipts
    ADD CONSTRAINT goods_receipts_order_id_fkey FOREIGN KEY (order_id) REFERENCES shop_shop.orders(id);
ALTER TABLE ONLY shop_shop.invoice_lines
    ADD CONSTRAINT invoice_lines_invoice_id_fkey FOREIGN KEY (invoice_id) REFERENCES shop_shop.invoices(id);
ALTER TABLE ONLY shop_shop.invoice_lines
    ADD CONSTRAINT invoice_lines_sku_fkey FOREIGN KEY (sku) REFERENCES shop_shop.items(sku);
ALTER TABLE ONLY shop_shop.invoices
    ADD CONSTRAINT invoices_order_id_fkey FOREIGN KEY (order_id) REFERENCES shop_shop.orders(id);
ALTER TABLE ONLY shop_shop.invoices
    ADD CONSTRAINT invoices_supplier_fkey FOREIGN KEY (supplier) REFERENCES shop_shop.suppliers(name);
ALTER TABLE ONLY shop_shop.link_codes
    ADD CONSTRAINT link_codes_login_fkey FOREIGN KEY (login) REFERENCES shop_shop.accounts(login) ON DELETE CASCADE;
ALTER TABLE ONLY shop_shop.order_lines
    ADD CONSTRAINT order_lines_order_id_fkey FOREIGN KEY (order_id) REFERENCES shop_shop.orders(id);
ALTER TABLE ONLY shop_shop.order_lines
    ADD CONSTRAINT order_lines_sku_fkey FOREIGN KEY (sku) REFERENCES shop_shop.items(sku);
ALTER TABLE ONLY shop_shop.orders
    ADD CONSTRAINT orders_supplier_fkey FOREIGN KEY (supplier) REFERENCES shop_shop.suppliers(name);
ALTER TABLE ONLY shop_shop.prices
    ADD CONSTRAINT prices_sku_fkey FOREIGN KEY (sku) REFERENCES shop_shop.items(sku);
ALTER TABLE ONLY shop_shop.prices
    ADD CONSTRAINT prices_supplier_fkey FOREIGN KEY (supplier) REFERENCES shop_shop.suppliers(name);
ALTER TABLE ONLY shop_shop.stock
    ADD CONSTRAINT stock_sku_fkey FOREIGN KEY (sku) REFERENCES shop_shop.items(sku);
