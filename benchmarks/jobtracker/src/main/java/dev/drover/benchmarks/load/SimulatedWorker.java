package dev.drover.benchmarks.load;

import com.google.protobuf.ByteString;
import dev.drover.protocol.heartbeat.HeartbeatStream;
import dev.drover.protocol.heartbeat.WorkerSession;
import dev.drover.protocol.message.Action;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptReport;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.HeartbeatRequest;
import dev.drover.protocol.message.HeartbeatResponse;
import dev.drover.protocol.message.Inquiry;
import dev.drover.protocol.message.InquiryAnswer;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.message.WorkerInfo;
import dev.drover.protocol.message.WorkerServiceGrpc;
import dev.drover.protocol.settings.Installation;
import io.grpc.Channel;
import io.grpc.Status;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A worker that speaks the real protocol, and whose tasks only take time. */
final class SimulatedWorker implements HeartbeatStream.Listener {
  static final int MEMORY_MB_PER_CORE = 1024;
  private static final long RETRY_MILLIS = 200;
  private static final int WORKERS_PER_RACK = 40;

  private final Fleet fleet;
  private final Channel tracker;
  private final HeartbeatStream stream;
  private final WorkerSession session;

  /** Each with its report of progress, made once to spare the generator's garbage collector. */
  private final Map<AttemptId, AttemptReport> running = new LinkedHashMap<>();

  /** By job: of how many maps this worker has not been told where the output is. */
  private final Map<String, Long> locationsLacking = new HashMap<>();

  private int firstTasksLeft;
  private boolean joined;
  private long newsSentNanos;

  SimulatedWorker(Fleet fleet, int number, int cores, Channel tracker) {
    this.fleet = fleet;
    this.tracker = tracker;
    this.stream = new HeartbeatStream(tracker, fleet.loop, this);
    this.firstTasksLeft = cores;
    WorkerInfo info =
        WorkerInfo.newBuilder()
            .setHost(host(number))
            .setShuffleAddress(host(number))
            .setRack("rack-" + number / WORKERS_PER_RACK)
            .setCores(cores)
            .setMemoryMb(cores * MEMORY_MB_PER_CORE)
            .setVersion(Installation.VERSION)
            .build();
    session = new WorkerSession(host(number), 1, info);
  }

  static String host(int number) {
    return "worker-" + number + ".invalid";
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It repeats until the generator exits.
  void start() {
    long pulse = HeartbeatStream.PULSE.toMillis();
    fleet.loop.scheduleWithFixedDelay(stream::checkPulse, pulse, pulse, TimeUnit.MILLISECONDS);
    sendHeartbeats();
  }

  private void sendHeartbeats() {
    for (HeartbeatRequest request = session.poll(); request != null; request = session.poll()) {
      fleet.tally.heartbeats++;
      fleet.tally.reports += request.getReportsCount();
      if (!request.getHold()) {
        newsSentNanos = System.nanoTime();
      }
      stream.send(request);
    }
  }

  @Override
  public void answered(HeartbeatRequest request, HeartbeatResponse response) {
    if (!request.getHold()) {
      fleet.tally.roundTripNanos.add(System.nanoTime() - newsSentNanos);
    }
    WorkerSession.Orders orders = session.answered(request, response);
    if (!joined) {
      joined = true;
      fleet.registered++;
    }
    if (orders.startAfresh()) {
      fleet.running -= running.size();
      running.clear();
    }
    orders.actions().forEach(this::obey);
    if (request.getHold()) {
      // A child reports every second, so each held heartbeat finds every task further on.
      running.values().forEach(session::report);
    }
    sendHeartbeats();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A fault shows as a job that does not end.
  public void failed(HeartbeatRequest request, Status status) {
    fleet.tally.failedCalls++;
    fleet.loop.schedule(
        () -> {
          session.failed(request);
          sendHeartbeats();
        },
        RETRY_MILLIS,
        TimeUnit.MILLISECONDS);
  }

  private void obey(Action action) {
    if (action.hasLaunchTask()) {
      launch(action.getLaunchTask().getId());
    } else if (action.hasKillTask()) {
      end(action.getKillTask().getId(), AttemptState.ATTEMPT_KILLED);
    } else if (action.hasStartJob()) {
      JobSpec job = action.getStartJob().getSpec();
      locationsLacking.put(job.getJobId(), (long) job.getMaps());
    } else if (action.hasMapOutputs()) {
      locationsLacking.merge(
          action.getMapOutputs().getJobId(),
          (long) -count(action.getMapOutputs().getLocations()),
          Long::sum);
    } else if (action.hasEndJob()) {
      locationsLacking.remove(action.getEndJob().getJobId());
    } else if (action.hasInquiry()) {
      answer(action.getInquiry());
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The JobTracker says if no answer comes.
  private void answer(Inquiry inquiry) {
    WorkerServiceGrpc.newFutureStub(tracker)
        .answer(
            InquiryAnswer.newBuilder().setId(inquiry.getId()).setLog(SampleReports.LOG).build());
  }

  /** Each is three varints. Unpacking them for thousands of workers would take many cores. */
  private static int count(ByteString locations) {
    int continued = 0;
    for (byte part : locations.toByteArray()) {
      continued += part >>> 31;
    }
    return (locations.size() - continued) / 3;
  }

  private void launch(AttemptId id) {
    running.put(id, SampleReports.of(id, AttemptState.ATTEMPT_RUNNING));
    fleet.running++;
    fleet.tally.launches++;
    session.report(SampleReports.started(id));
    long nanos =
        id.getKindValue() > TaskKind.REDUCE_VALUE ? 0 : fleet.taskNanos(firstTasksLeft-- > 0);
    finishAfter(nanos, id);
  }

  /** A reducer also waits until its worker knows where all map outputs are. */
  @SuppressWarnings("FutureReturnValueIgnored") // A fault shows as a job that does not end.
  private void finishAfter(long nanos, AttemptId id) {
    fleet.loop.schedule(
        () -> {
          if (id.getKind() == TaskKind.REDUCE
              && running.containsKey(id)
              && locationsLacking.getOrDefault(id.getJobId(), 0L) > 0) {
            finishAfter(TimeUnit.SECONDS.toNanos(1), id);
          } else {
            end(id, AttemptState.ATTEMPT_SUCCEEDED);
            sendHeartbeats();
          }
        },
        nanos,
        TimeUnit.NANOSECONDS);
  }

  private void end(AttemptId id, AttemptState state) {
    if (running.remove(id) != null) {
      fleet.running--;
      session.report(SampleReports.of(id, state));
    }
  }
}
