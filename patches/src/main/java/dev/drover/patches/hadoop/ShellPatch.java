package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import java.io.File;
import java.util.Objects;

/** Looks for {@code setsid} on the path, where every JVM's start-up forked a shell to try it. */
@Patch("org.apache.hadoop.util.Shell")
abstract class ShellPatch {
  @Patch.Replace
  static boolean isSetsidSupported() {
    String path = Objects.requireNonNullElse(System.getenv("PATH"), "/bin:/usr/bin");
    for (String folder : path.split(File.pathSeparator, -1)) {
      if (new File(folder, "setsid").canExecute()) {
        return true;
      }
    }
    return false;
  }
}
