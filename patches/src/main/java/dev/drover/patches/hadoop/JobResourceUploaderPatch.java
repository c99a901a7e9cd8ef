package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import dev.drover.patches.support.Submissions;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;

/** Drover's client sends the job jar from where it is, so no copy is staged. */
@Patch("org.apache.hadoop.mapreduce.JobResourceUploader")
abstract class JobResourceUploaderPatch {
  @Patch.Original("uploadJobJar")
  native void stageJobJar(
      Job job, String jar, Path folder, short replication, Map<URI, FileStatus> statuses)
      throws IOException;

  @Patch.Replace
  void uploadJobJar(
      Job job, String jar, Path folder, short replication, Map<URI, FileStatus> statuses)
      throws IOException {
    if (!Submissions.areToDrover(job.getConfiguration())) {
      stageJobJar(job, jar, folder, replication, statuses);
    }
  }
}
