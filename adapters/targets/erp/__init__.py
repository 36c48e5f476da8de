"""What the ERP targets share."""
