package dev.drover.tasktracker;

import dev.drover.protocol.heartbeat.WorkerSession;
import dev.drover.protocol.http.HttpListener;
import dev.drover.protocol.message.Action;
import dev.drover.protocol.message.AttemptReport;
import dev.drover.protocol.message.LocalJob;
import dev.drover.protocol.message.WorkerInfo;
import dev.drover.protocol.rpc.Channels;
import dev.drover.protocol.security.WorkerSecurity;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.Settings;
import dev.drover.protocol.settings.TaskTrackerSettings;
import dev.drover.tasktracker.attempt.Workload;
import dev.drover.tasktracker.attempt.Workshop;
import dev.drover.tasktracker.concurrent.EventLoop;
import dev.drover.tasktracker.heartbeat.Heartbeats;
import dev.drover.tasktracker.heartbeat.TrackerBlobs;
import dev.drover.tasktracker.localization.ChildDownloads;
import dev.drover.tasktracker.localization.HadoopPackages;
import dev.drover.tasktracker.localization.Localizer;
import dev.drover.tasktracker.localization.ResourceCache;
import dev.drover.tasktracker.machine.Machine;
import dev.drover.tasktracker.metrics.MonitoringSite;
import dev.drover.tasktracker.metrics.WorkerMetrics;
import dev.drover.tasktracker.pool.ProcessCensus;
import dev.drover.tasktracker.shuffle.Peers;
import dev.drover.tasktracker.shuffle.ShuffleServer;
import io.grpc.ManagedChannel;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The part of a worker that faces the cluster: its heartbeat, its work and its servers. */
final class ClusterMember {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterMember.class);

  /** Time-outs count ticks, so that a pause of the whole worker is not held against its tasks. */
  private static final Duration TICK = Duration.ofSeconds(1);

  private static final Duration DISK_CHECK_PAUSE = Duration.ofSeconds(3);
  private static final Duration LOG_EXPIRY_PAUSE = Duration.ofMinutes(1);
  private static final long LEAVE_WAIT_SECONDS = 1;

  private final ProcessCensus census;
  private final Workshop workshop;
  private final String workerId;
  private final ShuffleServer shuffle;
  private final WorkerMetrics metrics;
  private final @Nullable HttpListener metricsServer;
  private final ManagedChannel channel;
  private final Workload workload;
  private final Inquiries inquiries;
  private final Heartbeats heartbeats;
  private final Shutdown shutdown;

  ClusterMember(
      Installation installation,
      Workshop workshop,
      ProcessCensus census,
      String identity,
      WorkerSecurity security,
      Shutdown shutdown) {
    this.workshop = workshop;
    this.census = census;
    this.shutdown = shutdown;
    Settings settings = workshop.settings();
    EventLoop loop = workshop.loop();
    WorkerInfo.Builder info = Machine.describe(settings, security).toBuilder();
    workerId = info.getHost() + "-" + identity;
    channel = Channels.open(security.trackerAddress(), security.credential());
    channel.getState(true);

    Peers peers = new Peers(security);
    ResourceCache cache =
        new ResourceCache(
            workshop.scratch(), (long) settings.get(TaskTrackerSettings.CACHE_MB) << 20);
    Localizer localizer =
        new Localizer(
            workshop.scratch(),
            cache,
            new HadoopPackages(installation.lib().resolve("hadoop")),
            new TrackerBlobs(channel),
            new ChildDownloads(workshop.pool(), loop));
    LocalJob facts =
        LocalJob.newBuilder()
            .setWorkerId(workerId)
            .setHost(info.getHost())
            .setAuthorityPem(peers.authorityPem())
            .build();
    workload = new Workload(workshop, localizer, facts, peers::dialAddress, this::report);
    inquiries = new Inquiries(loop, workload, workshop.logs(), peers);

    shuffle =
        new ShuffleServer(
            security,
            settings.get(TaskTrackerSettings.SHUFFLE_PORT),
            workshop.outputs(),
            ShuffleServer.Limits.DEFAULT);
    metrics = new WorkerMetrics(workshop, workload, cache, shuffle);
    metricsServer = serveMetrics(security);
    info.setShufflePort(shuffle.port())
        .setMetricsPort(metricsServer == null ? 0 : metricsServer.port());

    WorkerSession session = new WorkerSession(workerId, System.currentTimeMillis(), info.build());
    heartbeats = new Heartbeats(session, channel, loop, new Orders());
    loop.execute(this::begin);
    LOG.info(
        "Worker {} offers {} cores and {} MB, and serves map output at {}:{}",
        workerId,
        info.getCores(),
        info.getMemoryMb(),
        info.getShuffleAddress(),
        info.getShufflePort());
  }

  String workerId() {
    return workerId;
  }

  /** The attempts die unreported and before the farewell, after which others take them over. */
  void leave(Runnable killChildren) {
    onLoop(
        done -> {
          heartbeats.stop();
          workload.dropEverything();
          done.run();
        });
    killChildren.run();
    onLoop(heartbeats::leave);
    channel.shutdownNow();
    shuffle.close();
    if (metricsServer != null) {
      metricsServer.close();
    }
  }

  private void onLoop(Consumer<Runnable> work) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    workshop.loop().execute(() -> work.accept(() -> done.complete(null)));
    done.completeOnTimeout(null, LEAVE_WAIT_SECONDS, TimeUnit.SECONDS).join();
  }

  private @Nullable HttpListener serveMetrics(WorkerSecurity security) {
    int port = workshop.settings().get(TaskTrackerSettings.METRICS_PORT);
    return port < 0
        ? null
        : new HttpListener(
            security,
            port,
            TaskTrackerSettings.METRICS_PORT,
            HttpListener.Limits.DEFAULT,
            new MonitoringSite(metrics, this::problem));
  }

  private void begin() {
    EventLoop loop = workshop.loop();
    heartbeats.health(workshop.scratch().health());
    loop.every(
        TICK,
        () -> {
          workload.tick(TICK);
          workshop.pool().tick(TICK, workshop.scratch()::isOnUsableDisk);
        });
    loop.repeatInBackground(
        TICK,
        () -> workload.attemptCount() == 0 ? Map.of() : census.measure(),
        workload::checkMemory);
    loop.repeatInBackground(DISK_CHECK_PAUSE, workshop.scratch()::check, heartbeats::health);
    loop.repeatInBackground(LOG_EXPIRY_PAUSE, this::expireLogs, metrics::logsMeasured);
  }

  private long expireLogs() {
    Settings settings = workshop.settings();
    Duration retention = Duration.ofHours(settings.get(TaskTrackerSettings.LOG_RETENTION_HOURS));
    long maxBytes = (long) settings.get(TaskTrackerSettings.LOG_RETENTION_MB) << 20;
    return workshop.logs().expire(workload.jobIds(), Instant.now().minus(retention), maxBytes);
  }

  private void report(AttemptReport report) {
    metrics.count(report.getStatus().getState());
    if (report.getStatus().hasFailure()) {
      // So that the retry does not come back to a worker whose disks have just failed.
      heartbeats.health(workshop.scratch().health());
    }
    heartbeats.report(report);
  }

  private Optional<String> problem() {
    if (!workshop.scratch().health().getProblem().isEmpty()) {
      return Optional.of("No scratch disk is usable.");
    }
    return heartbeats.isConnected()
        ? Optional.empty()
        : Optional.of("The worker is not connected to the JobTracker.");
  }

  private final class Orders implements Heartbeats.Listener {
    @Override
    public void obey(WorkerSession.Orders orders) {
      if (orders.startAfresh()) {
        LOG.warn("The JobTracker had given this worker up; dropping its jobs and starting afresh");
        workload.dropEverything();
      }
      orders.actions().forEach(this::obey);
    }

    private void obey(Action action) {
      switch (action.getActionCase()) {
        case START_JOB -> workload.startJob(action.getStartJob());
        case LAUNCH_TASK -> workload.launch(action.getLaunchTask());
        case KILL_TASK ->
            workload.kill(action.getKillTask().getId(), action.getKillTask().getReason());
        case COMMIT_TASK -> workload.grantCommit(action.getCommitTask().getId());
        case MAP_OUTPUTS -> workload.announce(action.getMapOutputs());
        case END_JOB -> workload.endJob(action.getEndJob().getJobId());
        case INQUIRY -> inquiries.answer(action.getInquiry(), heartbeats::answer);
        case SHUT_DOWN -> {
          LOG.info("This worker has been drained");
          shutdown.orderly();
        }
        case ACTION_NOT_SET -> LOG.warn("The JobTracker sent an action that is not known here");
      }
    }

    @Override
    public void refused(String why) {
      workload.dropEverything();
      shutdown.refused(why);
    }
  }
}
