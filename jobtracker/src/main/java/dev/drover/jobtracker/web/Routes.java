package dev.drover.jobtracker.web;

import dev.drover.jobtracker.view.ClusterView;
import dev.drover.jobtracker.web.access.Visit;
import dev.drover.jobtracker.web.access.Visitor;
import dev.drover.protocol.http.Refusal;
import dev.drover.protocol.http.Request;
import dev.drover.protocol.http.Response;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which code answers which path. In a path, "*" stands for an id. */
final class Routes {
  private record Route(boolean post, Pattern path, Function<Visit, Response> action) {}

  private final List<Route> routes = new ArrayList<>();

  void get(String path, Function<Visit, Response> action) {
    routes.add(new Route(false, compile(path), action));
  }

  void post(String path, Function<Visit, Response> action) {
    routes.add(new Route(true, compile(path), action));
  }

  Response follow(Request request, Visitor visitor, ClusterView view) {
    for (Route route : routes) {
      Matcher path = route.path().matcher(request.path());
      if (!path.matches()) {
        continue;
      }
      if (route.post() != request.post()) {
        String method = route.post() ? "POST" : "GET";
        return Response.text("Use " + method + " here.")
            .status(HttpResponseStatus.METHOD_NOT_ALLOWED)
            .header("allow", method);
      }
      String subject = path.groupCount() > 0 ? path.group(1) : "";
      return route
          .action()
          .apply(new Visit(request, visitor, view, subject, System.currentTimeMillis()));
    }
    throw Refusal.notFound("There is nothing at " + request.path() + ".");
  }

  private static Pattern compile(String path) {
    return Pattern.compile(path.replace("*", "(\\w+)"));
  }
}
