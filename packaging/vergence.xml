<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-vergence-project">
    <comment>Vergence project</comment>
    <sub-class-of type="application/json"/>
    <icon name="vergence"/>
    <glob pattern="*.vergence"/>
  </mime-type>
</mime-info>
