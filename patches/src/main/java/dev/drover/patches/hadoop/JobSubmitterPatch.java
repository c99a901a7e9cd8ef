package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import dev.drover.patches.support.Submissions;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileAlreadyExistsException;
import org.apache.hadoop.mapred.InvalidJobConfException;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.lib.input.InvalidInputException;

/** Fits submission to Drover's client, which stages locally and reads the live configuration. */
@Patch("org.apache.hadoop.mapreduce.JobSubmitter")
abstract class JobSubmitterPatch {
  @Patch.Existing
  @SuppressWarnings("NullAway.Init")
  FileSystem jtFs;

  @Patch.Original("submitJobInternal")
  native JobStatus submitWithTraces(Job job, Cluster cluster) throws IOException;

  @Patch.Original("checkSpecs")
  native void checkSpecsOnStaging(Job job) throws IOException;

  @Patch.Original("writeConf")
  native void writeJobFile(Configuration conf, Path jobFile) throws IOException;

  /** Many drivers print the stack trace of what they catch, and these need only their message. */
  @Patch.Replace
  JobStatus submitJobInternal(Job job, Cluster cluster) throws IOException {
    try {
      return submitWithTraces(job, cluster);
    } catch (FileAlreadyExistsException
        | InvalidInputException
        | org.apache.hadoop.mapred.InvalidInputException
        | InvalidJobConfException
        | FileNotFoundException e) {
      throw Submissions.withoutTrace(e);
    }
  }

  /** An output format of the old API may take the file system it is given for the default one. */
  @Patch.Replace
  void checkSpecs(Job job) throws IOException {
    FileSystem staging = jtFs;
    if (Submissions.areToDrover(job.getConfiguration())) {
      jtFs = FileSystem.get(job.getConfiguration());
    }
    try {
      checkSpecsOnStaging(job);
    } finally {
      jtFs = staging;
    }
  }

  @Patch.Replace
  void writeConf(Configuration conf, Path jobFile) throws IOException {
    if (!Submissions.areToDrover(conf)) {
      writeJobFile(conf, jobFile);
    }
  }
}
