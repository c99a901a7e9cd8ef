package dev.drover.client.command;

import dev.drover.protocol.message.JobRef;
import picocli.CommandLine.Parameters;

/** A command about one job. */
abstract class JobCall extends ClusterCall {
  @Parameters(index = "0", paramLabel = "JOB", description = "The job's id.")
  private String job = "";

  final String jobId() {
    return jobId(job);
  }

  final JobRef jobRef() {
    return JobRef.newBuilder().setJobId(jobId()).build();
  }
}
