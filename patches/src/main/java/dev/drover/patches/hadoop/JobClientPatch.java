package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import dev.drover.patches.support.Submissions;
import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.tools.CLI;

/** Old drivers call {@code getFs} for the default file system, and Drover stages on another. */
@Patch("org.apache.hadoop.mapred.JobClient")
abstract class JobClientPatch extends CLI {
  @Patch.Original("getFs")
  native FileSystem stagingFileSystem() throws IOException;

  @Patch.Replace
  public FileSystem getFs() throws IOException {
    return getConf() != null && Submissions.areToDrover(getConf())
        ? FileSystem.get(getConf())
        : stagingFileSystem();
  }
}
