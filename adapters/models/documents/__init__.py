"""Reading invoices and delivery notes from PDFs and photographs."""
