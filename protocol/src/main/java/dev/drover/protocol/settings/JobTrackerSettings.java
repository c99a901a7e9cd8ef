package dev.drover.protocol.settings;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The JobTracker's ports, patience, sharing and limits. */
public final class JobTrackerSettings {
  public static final Setting<Integer> PORT =
      Setting.integer(
          "drover.jobtracker.port",
          8021,
          0,
          65535,
          "The port for clients and workers. 0 means any free port, and the same one again after a"
              + " restart.");

  public static final Setting<Integer> WEB_PORT =
      Setting.integer(
          "drover.web.port",
          8026,
          0,
          65535,
          "The port of the status page, the metrics and the health check. 0 means any free port.");

  public static final Setting<Integer> WORKER_EXPIRY =
      Setting.integer(
          "drover.jobtracker.worker.expiry.millis",
          30_000,
          1000,
          Integer.MAX_VALUE,
          "How long a worker may be silent before its work is given to others.");

  public static final Setting<Duration> SET_ASIDE =
      Setting.millis(
          "drover.jobtracker.worker.set.aside.millis",
          300_000,
          "How long a worker gets no tasks after failing three in a row that succeed elsewhere.");

  public static final Setting<Integer> LAUNCH_TIMEOUT =
      Setting.integer(
          "drover.jobtracker.launch.timeout.millis",
          600_000,
          1000,
          Integer.MAX_VALUE,
          "How long a worker may take to fetch a job's files and start an attempt.");

  public static final Setting<Duration> FETCH_PATIENCE =
      Setting.millis(
          "drover.jobtracker.fetch.patience.millis",
          10_000,
          "How long a reducer may fail to reach a map's output before the job's work is moved off"
              + " one of the two workers.");

  public static final Setting<Duration> SPECULATION_DELAY =
      Setting.millis(
          "drover.jobtracker.speculation.delay.millis",
          10_000,
          "How long an attempt must have run before it can get a speculative rival.");

  public static final Setting<String> SCHEDULER =
      Setting.choice(
          "drover.jobtracker.scheduler",
          List.of("fair", "fifo"),
          "How the jobs of a queue share it: `fair` between users and then between each user's"
              + " jobs, or `fifo` by priority and then in order of submission.");

  public static final Setting<Map<String, ShareRule>> QUEUES =
      new Setting<>(
          "drover.jobtracker.queues",
          "",
          "Weights and limits of queues, as in `etl:weight=3, adhoc:max-cores=40`. Any other queue"
              + " has weight 1 and no limit.",
          ShareRule.FORM,
          ShareRule::parseAll);

  public static final Setting<Map<String, ShareRule>> USERS =
      new Setting<>(
          "drover.jobtracker.users",
          "",
          "Weights and limits of users within each queue, in the same form. They apply under the"
              + " `fair` scheduler.",
          ShareRule.FORM,
          ShareRule::parseAll);

  public static final Setting<Duration> PREEMPTION_DELAY =
      Setting.millis(
          "drover.jobtracker.preemption.delay.millis",
          30_000,
          "How long a queue waits below its fair share before other queues' newest attempts are"
              + " killed for it. 0 turns preemption off.");

  public static final Setting<Integer> MAX_JOBS =
      Setting.integer(
          "drover.jobtracker.max.jobs",
          10_000,
          1,
          Integer.MAX_VALUE,
          "The most unfinished jobs. Further ones are refused.");

  public static final Setting<Integer> MAX_TASKS =
      Setting.integer(
          "drover.jobtracker.max.tasks",
          2_000_000,
          1,
          100_000_000,
          "The most tasks of all unfinished jobs together. Allow 1 GB of heap for each million.");

  public static final Setting<Integer> MAX_FILE_MB =
      Setting.integer(
          "drover.jobtracker.max.file.mb",
          2048,
          1,
          Integer.MAX_VALUE,
          "The largest jar or cache file that a client may upload.");

  public static final Setting<Integer> HISTORY_JOBS =
      Setting.integer(
          "drover.jobtracker.history.jobs",
          10_000,
          1,
          Integer.MAX_VALUE,
          "How many finished jobs the history keeps.");

  public static final Setting<Integer> HISTORY_DAYS =
      Setting.integer(
          "drover.jobtracker.history.days",
          30,
          1,
          36_500,
          "How many days the history keeps a finished job.");

  public static final List<Setting<?>> ALL =
      List.of(
          PORT,
          WEB_PORT,
          WORKER_EXPIRY,
          SET_ASIDE,
          LAUNCH_TIMEOUT,
          FETCH_PATIENCE,
          SPECULATION_DELAY,
          SCHEDULER,
          QUEUES,
          USERS,
          PREEMPTION_DELAY,
          MAX_JOBS,
          MAX_TASKS,
          MAX_FILE_MB,
          HISTORY_JOBS,
          HISTORY_DAYS);

  private JobTrackerSettings() {}
}
