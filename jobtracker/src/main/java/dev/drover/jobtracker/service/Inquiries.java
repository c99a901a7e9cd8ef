package dev.drover.jobtracker.service;

import dev.drover.protocol.message.Inquiry;
import dev.drover.protocol.message.InquiryAnswer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Questions to workers. They go out in heartbeat replies, so no worker needs a port for them. */
final class Inquiries {
  private final CoreThread core;
  private final Map<Long, CompletableFuture<InquiryAnswer>> open = new ConcurrentHashMap<>();
  private final AtomicLong ids;

  /** Ids begin at the epoch, so that a late answer to an earlier JobTracker matches none. */
  Inquiries(CoreThread core, long epoch) {
    this.core = core;
    this.ids = new AtomicLong(epoch << 16);
  }

  /** A worker that is gone or too slow gives an answer with an error. */
  InquiryAnswer ask(String workerId, Inquiry.Builder question, Duration patience) {
    Inquiry inquiry = question.setId(ids.incrementAndGet()).build();
    CompletableFuture<InquiryAnswer> answer = new CompletableFuture<>();
    open.put(inquiry.getId(), answer);
    try {
      if (!core.ask(owned -> owned.inquire(workerId, inquiry))) {
        return error("Worker " + workerId + " is not connected.");
      }
      InquiryAnswer late =
          error("Worker " + workerId + " did not answer within " + patience.toSeconds() + " s.");
      return answer.completeOnTimeout(late, patience.toMillis(), TimeUnit.MILLISECONDS).join();
    } finally {
      open.remove(inquiry.getId());
    }
  }

  void answered(InquiryAnswer answer) {
    CompletableFuture<InquiryAnswer> waiting = open.get(answer.getId());
    if (waiting != null) {
      waiting.complete(answer);
    }
  }

  private static InquiryAnswer error(String text) {
    return InquiryAnswer.newBuilder().setError(text).build();
  }
}
