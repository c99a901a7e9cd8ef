package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import java.util.Locale;
import java.util.MissingResourceException;
import java.util.ResourceBundle;

/**
 * Finds the display names of Hadoop's own counters in Hadoop's loader, where they stay cached.
 * Through a task's loader, each task would search the class path for them in every locale.
 */
@Patch("org.apache.hadoop.mapreduce.util.ResourceBundles")
abstract class ResourceBundlesPatch {
  @Patch.Original("getBundle")
  static native ResourceBundle getBundleOfJob(String name);

  @Patch.Replace
  static ResourceBundle getBundle(String name) {
    if (name.startsWith("org.apache.hadoop.mapreduce.")) {
      try {
        return ResourceBundle.getBundle(name, Locale.ROOT);
      } catch (MissingResourceException e) {
        // A job may keep its own counters in Hadoop's package.
      }
    }
    return getBundleOfJob(name);
  }
}
