package dev.drover.tasktracker;

import dev.drover.protocol.message.Inquiry;
import dev.drover.protocol.message.InquiryAnswer;
import dev.drover.protocol.message.LogRequest;
import dev.drover.protocol.message.PeerProbe;
import dev.drover.tasktracker.attempt.Workload;
import dev.drover.tasktracker.concurrent.EventLoop;
import dev.drover.tasktracker.logs.AttemptLogs;
import dev.drover.tasktracker.shuffle.Peers;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;

/** Answers the JobTracker's questions about logs, stacks and links to other workers. */
record Inquiries(EventLoop loop, Workload workload, AttemptLogs logs, Peers peers) {

  /** Starts and ends on the event loop. */
  @SuppressWarnings("FutureReturnValueIgnored") // A dump always completes normally.
  void answer(Inquiry inquiry, Consumer<InquiryAnswer> tracker) {
    Consumer<InquiryAnswer.Builder> reply =
        answer -> tracker.accept(answer.setId(inquiry.getId()).build());
    switch (inquiry.getQuestionCase()) {
      case READ_LOG -> {
        boolean finished = !workload.isRunning(inquiry.getReadLog().getAttempt());
        loop.inBackground(() -> readLog(inquiry.getReadLog(), finished), reply);
      }
      case DUMP_STACK ->
          workload
              .dumpStack(inquiry.getDumpStack())
              .thenApply(Inquiries::stackDump)
              .thenAcceptAsync(reply, loop);
      case PROBE_PEER -> loop.inBackground(() -> probe(inquiry.getProbePeer()), reply);
      case QUESTION_NOT_SET -> reply.accept(error("The worker does not know this question."));
    }
  }

  private InquiryAnswer.Builder readLog(LogRequest request, boolean finished) {
    try {
      return InquiryAnswer.newBuilder().setLog(logs.read(request, finished));
    } catch (IOException | RuntimeException e) {
      return error("The worker cannot read the log (" + e + ").");
    }
  }

  private InquiryAnswer.Builder probe(PeerProbe peer) {
    try {
      peers.probe(peer.getAddress(), peer.getPort());
      return InquiryAnswer.newBuilder();
    } catch (IOException | RuntimeException e) {
      return error(e.toString());
    }
  }

  private static InquiryAnswer.Builder stackDump(Optional<String> dump) {
    return dump.map(InquiryAnswer.newBuilder()::setStackDump)
        .orElseGet(() -> error("The attempt is not running, or its JVM does not answer."));
  }

  private static InquiryAnswer.Builder error(String text) {
    return InquiryAnswer.newBuilder().setError(text);
  }
}
