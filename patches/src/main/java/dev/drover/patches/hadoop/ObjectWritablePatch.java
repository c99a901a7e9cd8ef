package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Without a configuration Hadoop asks only its own loader, which here lacks the job's classes. */
@Patch("org.apache.hadoop.io.ObjectWritable")
abstract class ObjectWritablePatch {
  @Patch.Original("loadClass")
  static native Class<?> loadClassAsBefore(@Nullable Configuration conf, String name);

  @Patch.Replace
  static Class<?> loadClass(@Nullable Configuration conf, String name) {
    if (conf == null) {
      try {
        return Class.forName(name, true, Thread.currentThread().getContextClassLoader());
      } catch (ClassNotFoundException e) {
        // Hadoop's own look-up reports it.
      }
    }
    return loadClassAsBefore(conf, name);
  }
}
