<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="props" tilewidth="32" tileheight="56" tilecount="6" columns="3">
 <tileoffset x="5" y="-7"/>
 <image source="props.png" width="96" height="112"/>
</tileset>
