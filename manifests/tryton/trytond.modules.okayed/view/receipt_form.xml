<?xml version="1.0"?>
<form>
    <label name="number"/>
    <field name="number"/>
    <label name="proposal"/>
    <field name="proposal"/>
    <separator name="record" colspan="4"/>
    <field name="record" colspan="4"/>
</form>
