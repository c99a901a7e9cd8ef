package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;

/** Changes nothing: it lets {@link ConfigurationPatch} name this private class. */
@Patch("org.apache.hadoop.conf.Configuration$Resource")
abstract class ConfigurationResourcePatch {
  @Patch.Existing
  abstract Object getResource();

  @Patch.Existing
  abstract String getName();
}
