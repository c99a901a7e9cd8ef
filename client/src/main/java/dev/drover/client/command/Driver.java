package dev.drover.client.command;

import dev.drover.client.connection.Site;
import dev.drover.client.connection.Tracker;
import dev.drover.client.provider.DroverProvider;
import dev.drover.client.provider.JobListener;
import dev.drover.client.report.CounterText;
import dev.drover.client.report.JobMonitor;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.JobReport;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Runs a jar's main class, and reports on the jobs that it submits. */
final class Driver implements JobListener {
  private final boolean detach;
  private final boolean json;
  private final Map<String, JobMonitor> monitors = new ConcurrentHashMap<>();

  Driver(boolean detach, boolean json) {
    this.detach = detach;
    this.json = json;
  }

  void run(String jarPath, List<String> words) throws Throwable {
    JobJar jar = JobJar.open(jarPath, words);
    if (detach && !new Tracker(Site.fromEnvironment()).hasCluster()) {
      throw new UserException(
          "--detach needs a cluster that outlives this command. Start one with start-cluster.sh.");
    }
    EarlyStart.forJobs();
    HadoopSetup.configureLogging();
    HadoopSetup.loadSiteFiles();
    Method main = jar.load();
    DroverProvider.takeOver(this);
    jar.invoke(main);
  }

  @Override
  public void submitted(Tracker tracker, JobReport job) throws IOException {
    monitor(job).submitted(job);
    if (detach) {
      System.out.println(json ? Json.of(job) : job.getSummary().getJobId());
      System.exit(0);
    }
    CounterText.warmUp();
  }

  @Override
  public void progressed(Tracker tracker, JobReport job) throws IOException {
    monitor(job).progressed(tracker, job);
  }

  @Override
  public void ended(Tracker tracker, JobReport job, boolean verbose) throws IOException {
    monitor(job).ended(job, verbose && !json, tracker.isEmbedded());
    monitors.remove(job.getSummary().getJobId());
    if (json) {
      System.out.println(Json.of(job));
    }
  }

  @Override
  public void runsLocally() {
    HadoopSetup.showProgressOfLocalJobs();
  }

  private JobMonitor monitor(JobReport job) {
    return monitors.computeIfAbsent(
        job.getSummary().getJobId(), id -> JobMonitor.onStandardError());
  }
}
