package dev.drover.jobtracker.service;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.Acknowledgement;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one place where results, refusals and faults become gRPC answers. */
final class Calls {
  private static final Logger LOG = LoggerFactory.getLogger(Calls.class);

  private Calls() {}

  static <T> void answer(StreamObserver<T> call, Callable<T> work) {
    T result;
    try {
      result = work.call();
    } catch (Exception e) {
      fail(call, e);
      return;
    }
    reply(call, result);
  }

  static void acknowledge(StreamObserver<Acknowledgement> call, Runnable work) {
    answer(
        call,
        () -> {
          work.run();
          return Acknowledgement.getDefaultInstance();
        });
  }

  static <T> void reply(StreamObserver<T> call, T result) {
    call.onNext(result);
    call.onCompleted();
  }

  static void fail(StreamObserver<?> call, Exception problem) {
    call.onError(statusOf(problem).asRuntimeException());
  }

  private static Status statusOf(Exception problem) {
    if (problem instanceof StatusRuntimeException refusal) {
      return refusal.getStatus();
    }
    if (problem instanceof UserException) {
      return Status.FAILED_PRECONDITION.withDescription(problem.getMessage());
    }
    LOG.error("A call failed", problem);
    return Status.INTERNAL.withDescription(
        problem instanceof IOException
            ? "The JobTracker cannot use its disk (" + problem + "). Check its free space."
            : "The JobTracker failed (" + problem + "). Its log has more.");
  }
}
