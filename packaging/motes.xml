<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-motes">
    <comment>Motes save</comment>
    <icon name="motes"/>
    <glob pattern="*.motes"/>
    <magic>
      <match type="string" offset="0" value="MOTES\r\n\x1a"/>
    </magic>
  </mime-type>
</mime-info>
