package dev.drover.tasktracker.shuffle;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.drover.protocol.message.FetchRequest;
import dev.drover.protocol.message.SegmentHeader;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.FileRegion;
import io.netty.channel.SimpleChannelInboundHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection. It holds one piece of one response at a time and reads nothing meanwhile, so a
 * slow client costs a bounded amount of memory. Each request must arrive, and each piece leave,
 * before a deadline.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing follows from a failure to close.
final class FetchHandler extends SimpleChannelInboundHandler<ByteBuf> {
  static final int MAX_OUTPUTS = 1024;

  private static final Logger LOG = LoggerFactory.getLogger(FetchHandler.class);

  private final ShuffleServer.Shared shared;
  private final Queue<FetchRequest> requests = new ArrayDeque<>();
  private boolean answering;
  private @Nullable Future<?> deadline;

  FetchHandler(ShuffleServer.Shared shared) {
    this.shared = shared;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    closeAfter(context, shared.limits().firstRequestTime());
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    cancelDeadline();
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, ByteBuf frame)
      throws InvalidProtocolBufferException {
    requests.add(FetchRequest.parseFrom(frame.nioBuffer()));
    if (!answering) {
      answerNext(context);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.debug(
        "Closing the connection from {}: {}", context.channel().remoteAddress(), cause.toString());
    context.close();
  }

  private void answerNext(ChannelHandlerContext context) {
    FetchRequest request = requests.poll();
    answering = request != null;
    context.channel().config().setAutoRead(!answering);
    if (request == null) {
      return;
    }
    if (request.getJobId().isEmpty()) {
      reply(context, SegmentHeader.getDefaultInstance(), thenAnswerNext(context));
    } else if (!shared.files().admits(request.getJobId(), request.getShuffleSecret())) {
      refuse(context, "the worker does not know this job, or the secret is not the job's");
    } else if (request.getOutputsCount() > MAX_OUTPUTS) {
      refuse(context, "a request may name at most " + MAX_OUTPUTS + " map outputs");
    } else {
      send(context, new FetchResponse(request, shared.files(), shared.zeroCopy()));
    }
  }

  private void send(ChannelHandlerContext context, FetchResponse response) {
    closeAfter(context, shared.limits().idleTime());
    if (!response.hasNext()) {
      answerNext(context);
      return;
    }
    shared.disks().execute(() -> sendPiece(context, response));
  }

  private void sendPiece(ChannelHandlerContext context, FetchResponse response) {
    try {
      Object piece = response.next(context.alloc());
      shared
          .sentBytes()
          .add(
              piece instanceof FileRegion region
                  ? region.count()
                  : ((ByteBuf) piece).readableBytes());
      context.writeAndFlush(piece).addListener(onceWritten(() -> send(context, response)));
    } catch (IOException | RuntimeException e) {
      LOG.warn("Cannot serve map output to {}", context.channel().remoteAddress(), e);
      context.close();
    }
  }

  private void refuse(ChannelHandlerContext context, String why) {
    shared.refusals().increment();
    SegmentHeader refusal =
        SegmentHeader.newBuilder().setOutcome(SegmentHeader.Outcome.REFUSED).setError(why).build();
    reply(context, refusal, ChannelFutureListener.CLOSE);
  }

  /** Goes by way of the event loop, so that a long row of probes does not deepen the stack. */
  private ChannelFutureListener thenAnswerNext(ChannelHandlerContext context) {
    return onceWritten(() -> context.executor().execute(() -> answerNext(context)));
  }

  private static ChannelFutureListener onceWritten(Runnable next) {
    return write -> {
      if (write.isSuccess()) {
        next.run();
      } else {
        write.channel().close();
      }
    };
  }

  private static void reply(
      ChannelHandlerContext context, SegmentHeader header, ChannelFutureListener then) {
    context.writeAndFlush(FetchResponse.frame(context.alloc().buffer(), header)).addListener(then);
  }

  private void closeAfter(ChannelHandlerContext context, Duration time) {
    cancelDeadline();
    deadline =
        context.executor().schedule(() -> context.close(), time.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void cancelDeadline() {
    if (deadline != null) {
      deadline.cancel(false);
    }
  }
}
