package dev.drover.client.command;

import dev.drover.client.connection.Pages;
import dev.drover.client.connection.Tracker;
import dev.drover.client.report.CounterText;
import dev.drover.client.report.JobMonitor;
import dev.drover.client.report.JobTables;
import dev.drover.client.report.JobText;
import dev.drover.client.submission.Priorities;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.Counter;
import dev.drover.protocol.message.CounterGroup;
import dev.drover.protocol.message.Explanation;
import dev.drover.protocol.message.JobRef;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.KillAttemptRequest;
import dev.drover.protocol.message.ListAttemptsRequest;
import dev.drover.protocol.message.ListAttemptsResponse;
import dev.drover.protocol.message.ListJobsRequest;
import dev.drover.protocol.message.ListJobsResponse;
import dev.drover.protocol.message.SetPriorityRequest;
import dev.drover.protocol.naming.AttemptNames;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code drover job}. */
@Command(
    name = "job",
    description = "Submit, follow, explain and control jobs.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "",
      "The spellings of 'mapred job' work too: -list [all], -status, -kill, -counter,",
      "-set-priority, -kill-task, -fail-task, -events and -logs."
    },
    subcommands = {
      JobCommands.Submit.class,
      JobCommands.ListJobs.class,
      JobCommands.Status.class,
      JobCommands.Wait.class,
      JobCommands.Kill.class,
      JobCommands.Counters.class,
      JobCommands.Attempts.class,
      LogsCommand.class,
      JobCommands.Explain.class,
      JobCommands.SetPriority.class
    })
final class JobCommands {
  private JobCommands() {}

  @Command(name = "submit", description = "Run a job's jar; the same as 'drover jar'.")
  static final class Submit extends DroverCommand.Jar {}

  @Command(name = "list", description = "List jobs, newest first.")
  static final class ListJobs extends ClusterCall {
    private static final int LATEST = 100;

    @Option(names = "--active", description = "Only those that are waiting or running.")
    boolean active;

    @Option(
        names = "--all",
        description = "Every job in the history, not only the latest " + LATEST + ".")
    boolean all;

    @Option(
        names = "--search",
        paramLabel = "TEXT",
        description = "Only those with this in their id, name, owner or queue.")
    String search = "";

    @Override
    int run(Tracker tracker) throws IOException {
      ListJobsRequest.Builder filter =
          ListJobsRequest.newBuilder().setIncludeFinished(!active).setSearch(search);
      List<JobSummary> jobs =
          Pages.jobs(tracker, filter, all || active ? Integer.MAX_VALUE : LATEST);
      return print(
          ListJobsResponse.newBuilder().addAllJobs(jobs).setTotal(jobs.size()),
          () -> JobTables.list(jobs));
    }
  }

  @Command(name = "status", description = "Show a job's state and progress.")
  static final class Status extends JobCall {
    @Override
    int run(Tracker tracker) throws IOException {
      JobReport job = tracker.job(jobId(), 0, json);
      return print(job, () -> JobTables.status(job));
    }
  }

  @Command(name = "wait", description = "Follow a job to its end. Exits with 1 unless it succeeds.")
  static final class Wait extends JobCall {
    @Override
    int run(Tracker tracker) throws IOException {
      JobMonitor monitor = JobMonitor.onStandardError();
      JobReport job = tracker.job(jobId(), 0, false);
      while (!JobText.hasEnded(job.getSummary())) {
        monitor.progressed(tracker, job);
        job = tracker.patiently(() -> tracker.job(jobId(), JobMonitor.REFRESH_MILLIS, false));
      }
      monitor.ended(job, /* withCounters= */ false, /* embedded= */ false);
      if (json) {
        System.out.println(Json.of(job));
      }
      return job.getSummary().getState() == JobState.JOB_SUCCEEDED ? 0 : 1;
    }
  }

  @Command(name = "kill", description = "Kill a job, or one attempt of a task.")
  static final class Kill extends ClusterCall {
    /** For the job's committer to remove what its tasks wrote. */
    private static final long ABORT_WAIT_MILLIS = 10_000;

    @Parameters(paramLabel = "JOB|ATTEMPT", description = "The id of the job or the attempt.")
    String target = "";

    @Option(names = "--fail", description = "Count the attempt against its task's retries.")
    boolean fail;

    @Override
    int run(Tracker tracker) throws IOException {
      return fail || target.strip().startsWith("attempt_")
          ? killAttempt(tracker)
          : killJob(tracker);
    }

    private int killJob(Tracker tracker) throws IOException {
      String id = jobId(target);
      tracker.call(stub -> stub.killJob(JobRef.newBuilder().setJobId(id).build()));
      JobReport job = tracker.job(id, ABORT_WAIT_MILLIS, false);
      JobState state = job.getSummary().getState();
      if (state == JobState.JOB_SUCCEEDED || state == JobState.JOB_FAILED) {
        throw new UserException("Too late: " + id + " has " + JobText.word(state) + ".");
      }
      return print(job, () -> (state == JobState.JOB_KILLED ? "Killed job " : "Killing job ") + id);
    }

    private int killAttempt(Tracker tracker) throws IOException {
      KillAttemptRequest request =
          KillAttemptRequest.newBuilder()
              .setAttempt(AttemptNames.parse(target))
              .setCountAsFailure(fail)
              .build();
      tracker.call(stub -> stub.killAttempt(request));
      return print(request, () -> (fail ? "Failed " : "Killed ") + target.strip());
    }
  }

  @Command(name = "counters", description = "Show a job's counters, or the value of one.")
  static final class Counters extends JobCall {
    @Parameters(index = "1", arity = "0..1", paramLabel = "GROUP", description = "A group's name.")
    String group = "";

    @Parameters(index = "2", arity = "0..1", paramLabel = "NAME", description = "A counter's name.")
    String name = "";

    @Override
    int run(Tracker tracker) throws IOException {
      JobReport job = tracker.job(jobId(), 0, true);
      if (group.isEmpty()) {
        return print(job, () -> CounterText.of(job.getCountersList()));
      }
      CounterGroup found =
          job.getCountersList().stream()
              .filter(candidate -> candidate.getName().equals(group))
              .findFirst()
              .orElseThrow(() -> missing("group " + group));
      if (name.isEmpty()) {
        return print(found, () -> CounterText.of(List.of(found)));
      }
      Counter counter =
          found.getCountersList().stream()
              .filter(candidate -> candidate.getName().equals(name))
              .findFirst()
              .orElseThrow(() -> missing(name + " in " + group));
      return print(counter, counter::getValue);
    }

    private UserException missing(String what) {
      return new UserException(
          "%s has no counter %s. 'drover job counters %1$s --json' shows the names."
              .formatted(jobId(), what));
    }
  }

  @Command(name = "attempts", description = "List a job's attempts, with their hosts and outcomes.")
  static final class Attempts extends JobCall {
    @Parameters(index = "1", arity = "0..1", paramLabel = "FROM", description = "Skip this many.")
    int from;

    @Parameters(index = "2", arity = "0..1", paramLabel = "COUNT", description = "Show this many.")
    int count = Integer.MAX_VALUE;

    @Override
    int run(Tracker tracker) throws IOException {
      List<AttemptDetail> all =
          Pages.attempts(tracker, ListAttemptsRequest.newBuilder().setJobId(jobId()));
      List<AttemptDetail> shown =
          all.stream().skip(Math.max(0, from)).limit(Math.max(0, count)).toList();
      return print(
          ListAttemptsResponse.newBuilder().addAllAttempts(shown).setTotal(all.size()),
          () -> JobTables.attempts(shown));
    }
  }

  @Command(
      name = "explain",
      description = "Say why a job waits, is slow or failed, and what to do.")
  static final class Explain extends JobCall {
    @Override
    int run(Tracker tracker) throws IOException {
      JobRef job = jobRef();
      Explanation explanation = tracker.call(stub -> stub.explainJob(job));
      return print(explanation, () -> JobTables.explanation(explanation));
    }
  }

  @Command(name = "priority", description = "Change a job's priority.")
  static final class SetPriority extends JobCall {
    @Parameters(
        index = "1",
        paramLabel = "PRIORITY",
        description = "VERY_LOW, LOW, NORMAL, HIGH or VERY_HIGH.")
    String priority = "";

    @Override
    int run(Tracker tracker) throws IOException {
      SetPriorityRequest request =
          SetPriorityRequest.newBuilder()
              .setJobId(jobId())
              .setPriority(Priorities.parse(priority))
              .build();
      tracker.call(stub -> stub.setPriority(request));
      return print(
          request,
          () -> "The priority of " + jobId() + " is " + JobText.word(request.getPriority()) + ".");
    }
  }
}
