package dev.drover.protocol.http;

import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client, served one request at a time. It holds a thread only while its answer is worked out,
 * and is dropped if it dawdles over sending a request or taking a response.
 */
final class Connection extends SimpleChannelInboundHandler<FullHttpRequest> {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
  private static final Set<HttpMethod> METHODS =
      Set.of(HttpMethod.GET, HttpMethod.HEAD, HttpMethod.POST);

  private final Function<Request, Response> site;
  private final Executor threads;
  private final Duration patience;

  // Both belong to the channel's event loop.
  private @Nullable Future<?> deadline;
  private boolean answering;

  Connection(Function<Request, Response> site, Executor threads, Duration patience) {
    this.site = site;
    this.threads = threads;
    this.patience = patience;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    startDeadline(context);
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    cancelDeadline();
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, FullHttpRequest message) {
    if (answering) {
      // Browsers do not pipeline, and a queue of requests would be the client's to fill.
      drop(context);
      return;
    }
    answering = true;
    cancelDeadline();
    try {
      int port = ((InetSocketAddress) context.channel().localAddress()).getPort();
      Request request = Request.from(message, port);
      boolean keepAlive = HttpUtil.isKeepAlive(message);
      if (METHODS.contains(message.method())) {
        threads.execute(() -> answer(context, request, keepAlive));
      } else {
        refuse(context, HttpResponseStatus.NOT_IMPLEMENTED, "Use GET or POST.");
      }
    } catch (IllegalArgumentException e) {
      refuse(context, HttpResponseStatus.BAD_REQUEST, "The request is malformed or too long.");
    } catch (RejectedExecutionException e) {
      refuse(context, HttpResponseStatus.SERVICE_UNAVAILABLE, "Too many requests. Try again.");
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.debug("Dropping {}", context.channel().remoteAddress(), cause);
    drop(context);
  }

  private void answer(ChannelHandlerContext context, Request request, boolean keepAlive) {
    Response response = respond(request);
    context.executor().execute(() -> send(context, response, keepAlive));
  }

  private Response respond(Request request) {
    try {
      return site.apply(request);
    } catch (RuntimeException e) {
      LOG.error("Failed on an HTTP request", e);
      return Response.text("The daemon failed on this request. Its log has the cause.")
          .status(HttpResponseStatus.INTERNAL_SERVER_ERROR);
    }
  }

  private void refuse(ChannelHandlerContext context, HttpResponseStatus status, String reason) {
    send(context, Response.text(reason).status(status), false);
  }

  private void send(ChannelHandlerContext context, Response response, boolean keepAlive) {
    startDeadline(context);
    response.header(HttpHeaderNames.CONNECTION, keepAlive ? "keep-alive" : "close");
    ChannelFutureListener next =
        keepAlive ? written -> answering = false : ChannelFutureListener.CLOSE;
    var unused = context.writeAndFlush(response.message()).addListener(next);
  }

  private void startDeadline(ChannelHandlerContext context) {
    if (context.channel().isActive()) {
      deadline =
          context
              .executor()
              .schedule(() -> drop(context), patience.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void cancelDeadline() {
    if (deadline != null) {
      deadline.cancel(false);
    }
  }

  private static void drop(ChannelHandlerContext context) {
    var unused = context.close();
  }
}
