package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import java.io.IOException;
import org.apache.hadoop.mapreduce.lib.jobcontrol.ControlledJob;

/** Changes nothing, but names the methods that {@link JobControlPatch} calls within its package. */
@Patch("org.apache.hadoop.mapreduce.lib.jobcontrol.ControlledJob")
abstract class ControlledJobPatch {
  @Patch.Existing
  native ControlledJob.State checkState() throws IOException;

  @Patch.Existing
  native void submit();
}
