package dev.drover.tasktracker.metrics;

import dev.drover.protocol.http.Request;
import dev.drover.protocol.http.Response;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A worker's /health and /metrics. They need no token, so they hold only counts: the one token that
 * a worker could check is its own, which is too powerful to give to a monitoring system.
 */
public record MonitoringSite(WorkerMetrics metrics, Supplier<Optional<String>> problem)
    implements Function<Request, Response> {

  @Override
  public Response apply(Request request) {
    return switch (request.path()) {
      case "/metrics" -> Response.metrics(metrics.registry());
      case "/health" ->
          problem
              .get()
              .map(why -> Response.text(why).status(HttpResponseStatus.SERVICE_UNAVAILABLE))
              .orElseGet(() -> Response.text("ok"));
      default ->
          Response.text("A worker serves /health and /metrics.")
              .status(HttpResponseStatus.NOT_FOUND);
    };
  }
}
