package dev.drover.jobtracker;

import com.google.protobuf.ByteString;
import dev.drover.protocol.heartbeat.WorkerSession;
import dev.drover.protocol.message.Action;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptReport;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.HeartbeatRequest;
import dev.drover.protocol.message.Inquiry;
import dev.drover.protocol.message.InquiryAnswer;
import dev.drover.protocol.message.LogChunk;
import dev.drover.protocol.message.LogStream;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.message.WorkerInfo;
import dev.drover.protocol.message.WorkerServiceGrpc;
import dev.drover.protocol.message.WorkerServiceGrpc.WorkerServiceBlockingStub;
import dev.drover.protocol.security.Role;
import dev.drover.protocol.settings.Installation;
import io.grpc.Context;
import io.grpc.StatusException;
import io.grpc.StatusRuntimeException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** A worker over real RPC whose attempts reach, at once, the state that the test gives them. */
final class InstantWorker implements AutoCloseable {
  static final String ID = "elm";
  static final WorkerInfo INFO =
      WorkerInfo.newBuilder()
          .setHost(ID)
          .setShuffleAddress("127.0.0.1")
          .setShufflePort(7)
          .setCores(4)
          .setMemoryMb(4096)
          .setVersion(Installation.VERSION)
          .build();

  final List<AttemptId> launches = new CopyOnWriteArrayList<>();

  private final WorkerSession session = new WorkerSession(ID, System.currentTimeMillis(), INFO);
  private final WorkerServiceBlockingStub tracker;
  private final Function<AttemptId, AttemptState> outcome;
  private final Context.CancellableContext calls = Context.current().withCancellation();
  private final Thread thread = new Thread(calls.wrap(this::run), "instant-worker");

  InstantWorker(RunningTracker running, Function<AttemptId, AttemptState> outcome) {
    this.tracker = WorkerServiceGrpc.newBlockingStub(running.connect(ID, Role.WORKER));
    this.outcome = outcome;
    thread.start();
  }

  /** Maps and reducers whose task number is at least this never end. */
  static Function<AttemptId, AttemptState> hangingFrom(int task) {
    return id ->
        id.getKindValue() <= TaskKind.REDUCE_VALUE && id.getTask() >= task
            ? AttemptState.ATTEMPT_RUNNING
            : AttemptState.ATTEMPT_SUCCEEDED;
  }

  /** Hangs up without a farewell, as a crash does. */
  @Override
  public void close() throws InterruptedException {
    calls.close();
    thread.join();
  }

  private void run() {
    var stream = WorkerServiceGrpc.newBlockingV2Stub(tracker.getChannel()).heartbeat();
    try {
      for (HeartbeatRequest request = session.poll(); request != null; request = session.poll()) {
        stream.write(request);
        session.answered(request, stream.read()).actions().forEach(this::obey);
      }
    } catch (StatusException | StatusRuntimeException | InterruptedException closed) {
      // The test has stopped this worker or its JobTracker.
    }
  }

  private void obey(Action action) {
    if (action.hasLaunchTask()) {
      AttemptId id = action.getLaunchTask().getId();
      launches.add(id);
      report(id, outcome.apply(id));
    } else if (action.hasKillTask()) {
      report(action.getKillTask().getId(), AttemptState.ATTEMPT_KILLED);
    } else if (action.hasInquiry()) {
      Inquiry inquiry = action.getInquiry();
      tracker.answer(
          InquiryAnswer.newBuilder()
              .setId(inquiry.getId())
              .setError(
                  inquiry.hasProbePeer()
                      ? "refused on port " + inquiry.getProbePeer().getPort()
                      : "")
              .setStackDump("a stack")
              .setLog(LogChunk.newBuilder().setData(ByteString.copyFromUtf8("the whole log")))
              .build());
    }
  }

  private void report(AttemptId id, AttemptState state) {
    AttemptReport.Builder report = AttemptReport.newBuilder();
    report
        .getStatusBuilder()
        .setId(id)
        .setState(state)
        .addCountersBuilder()
        .setName("work")
        .addCountersBuilder()
        .setName("units")
        .setValue(id.getTask() + 1);
    if (state == AttemptState.ATTEMPT_FAILED) {
      report.getStatusBuilder().getFailureBuilder().setSummary("It broke.");
      report
          .addLogTailsBuilder()
          .setStream(LogStream.STDERR)
          .setOffset(100)
          .setData(ByteString.copyFromUtf8("last words"));
    }
    session.report(report.build());
  }
}
