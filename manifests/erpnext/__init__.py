"""What `okayed setup erpnext` installs in a site."""
