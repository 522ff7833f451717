<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.vergence.Vergence</id>
  <name>Vergence</name>
  <summary>A workbench for stereo vision</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Drop in a stereo pair, a sequence or a data set, move the sliders, and see disparity, outliers, stixels and
      super-resolved frames follow at once. It runs on an NVIDIA GPU or on the CPU.
    </p>
    <ul>
      <li>Semi-global matching, belief propagation and a learned cost</li>
      <li>Scores against ground truth, a probe that explains a pixel, and automatic tuning</li>
      <li>Export of disparity, depth and point clouds, also from the command line</li>
    </ul>
  </description>
  <launchable type="desktop-id">vergence.desktop</launchable>
  <provides>
    <binary>vergence</binary>
    <binary>vergence-cli</binary>
    <mediatype>application/x-vergence-project</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.2.0" date="2026-12-29"/>
    <release version="0.1.0" date="2026-12-26"/>
  </releases>
</component>
