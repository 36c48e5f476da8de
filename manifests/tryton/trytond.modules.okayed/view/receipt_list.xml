<?xml version="1.0"?>
<tree>
    <field name="create_date" widget="date"/>
    <field name="create_uid"/>
    <field name="number"/>
    <field name="proposal" expand="1"/>
</tree>
