package dev.drover.product.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.JobOutput;
import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Runs map-only jobs of a {@link Probe}. */
record ProbeJobs(TestCluster cluster, Path folder) {
  Job job(Class<? extends Probe> probe, int maps) throws IOException {
    Path input = Files.createTempDirectory(folder, "in");
    for (int map = 0; map < maps; map++) {
      Files.writeString(input.resolve("file" + map), "line\n");
    }
    Job job = cluster.newJob(probe, Probe.class);
    job.setMapperClass(probe);
    job.setNumReduceTasks(0);
    job.getConfiguration().setInt(MRJobConfig.MAP_MAX_ATTEMPTS, 1);
    FileInputFormat.addInputPath(job, new org.apache.hadoop.fs.Path(input.toUri()));
    FileOutputFormat.setOutputPath(
        job, new org.apache.hadoop.fs.Path(folder.resolve("out" + UUID.randomUUID()).toUri()));
    return job;
  }

  List<Map<String, String>> run(Class<? extends Probe> probe, int maps) throws Exception {
    return run(job(probe, maps));
  }

  /** Returns each map's findings. */
  List<Map<String, String>> run(Job job) throws Exception {
    assertThat(job.waitForCompletion(false)).as(job.getStatus().getFailureInfo()).isTrue();
    return JobOutput.files(FileOutputFormat.getOutputPath(job)).values().stream()
        .map(ProbeJobs::parse)
        .toList();
  }

  /** Returns all that the client is told of a job that must fail. */
  String fail(Job job) throws Exception {
    assertThat(job.waitForCompletion(false)).isFalse();
    return job.getStatus().getFailureInfo();
  }

  private static Map<String, String> parse(String lines) {
    Map<String, String> findings = new TreeMap<>();
    lines.lines().map(line -> line.split("=", 2)).forEach(pair -> findings.put(pair[0], pair[1]));
    return findings;
  }
}
