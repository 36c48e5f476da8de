web: HOST=0.0.0.0 okayed serve
