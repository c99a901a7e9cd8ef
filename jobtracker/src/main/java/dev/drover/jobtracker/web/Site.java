package dev.drover.jobtracker.web;

import com.google.common.io.Resources;
import dev.drover.jobtracker.view.ClusterView;
import dev.drover.jobtracker.web.access.Gate;
import dev.drover.jobtracker.web.access.Visit;
import dev.drover.jobtracker.web.access.Visitor;
import dev.drover.jobtracker.web.page.AttemptPages;
import dev.drover.jobtracker.web.page.ClusterPages;
import dev.drover.jobtracker.web.page.JobDetailPages;
import dev.drover.jobtracker.web.page.JobPage;
import dev.drover.jobtracker.web.page.Page;
import dev.drover.jobtracker.web.page.Templates;
import dev.drover.jobtracker.web.page.WorkersPage;
import dev.drover.jobtracker.web.query.Controls;
import dev.drover.jobtracker.web.query.UsageHistory;
import dev.drover.protocol.UserException;
import dev.drover.protocol.http.Refusal;
import dev.drover.protocol.http.Request;
import dev.drover.protocol.http.Response;
import dev.drover.protocol.security.TrackerSecurity;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers requests. Only the style sheet, script and icon are served without a token. */
final class Site {
  private static final String METRICS = "/metrics";
  private static final Map<String, String> ASSET_TYPES =
      Map.of(
          "/assets/drover.css", "text/css; charset=utf-8",
          "/assets/drover.js", "text/javascript; charset=utf-8",
          "/assets/icon.svg", "image/svg+xml");

  private final ClusterView view;
  private final Gate gate;
  private final Templates templates = new Templates();
  private final Routes routes = new Routes();

  Site(TrackerSecurity security, ClusterView view, UsageHistory usage, PrometheusRegistry metrics) {
    this.view = view;
    gate = new Gate(security);
    page("/", visit -> ClusterPages.overview(visit, usage));
    page("/jobs", ClusterPages::jobs);
    page("/workers", WorkersPage::of);
    page("/jobs/*", JobPage::of);
    page("/jobs/*/tasks", JobDetailPages::tasks);
    page("/jobs/*/counters", JobDetailPages::counters);
    page("/jobs/*/configuration", JobDetailPages::configuration);
    page("/tasks/*", AttemptPages::task);
    page("/attempts/*", AttemptPages::attempt);
    page("/attempts/*/stack", AttemptPages::stack);
    control("/jobs/*/kill", Controls::kill);
    control("/jobs/*/priority", Controls::setPriority);
    routes.post("/leave", visit -> gate.signOut(visit.request()));
    routes.get(METRICS, visit -> Response.metrics(metrics));
    Api.addTo(routes, usage);
  }

  Response answer(Request request) {
    String assetType = ASSET_TYPES.get(request.path());
    if (assetType != null) {
      return asset(assetType, request.path());
    }
    Visitor visitor = null;
    try {
      if (!request.text(Gate.TOKEN_PARAMETER).isEmpty() && !isForPrograms(request)) {
        return gate.signIn(request);
      }
      visitor = gate.admit(request);
      return routes.follow(request, visitor, view);
    } catch (Refusal refusal) {
      return refuse(request, visitor, refusal);
    } catch (UserException e) {
      Refusal refusal = new Refusal(HttpResponseStatus.CONFLICT, String.valueOf(e.getMessage()));
      return refuse(request, visitor, refusal);
    }
  }

  private void page(String path, Function<Visit, Page> page) {
    routes.get(path, visit -> templates.render(page.apply(visit), visit.visitor()));
  }

  private void control(String path, Consumer<Visit> control) {
    routes.post(
        path,
        visit -> {
          control.accept(visit);
          return Response.redirect("/jobs/" + visit.subject());
        });
  }

  private Response refuse(Request request, @Nullable Visitor visitor, Refusal refusal) {
    boolean stranger = refusal.status().equals(HttpResponseStatus.UNAUTHORIZED);
    Response response;
    if (isForPrograms(request)) {
      response = Api.error(refusal.reason());
    } else if (stranger) {
      boolean tried = !request.text(Gate.TOKEN_PARAMETER).isEmpty();
      response = templates.render(Page.signIn(tried ? refusal.reason() : ""), null);
    } else {
      response = templates.render(Page.refusal(refusal), visitor);
    }
    if (stranger) {
      response.header(HttpHeaderNames.WWW_AUTHENTICATE, "Bearer");
    }
    return response.status(refusal.status());
  }

  private static boolean isForPrograms(Request request) {
    return request.path().startsWith(Api.PREFIX) || request.path().equals(METRICS);
  }

  private static Response asset(String type, String path) {
    try {
      return Response.of(
          type, Resources.toByteArray(Resources.getResource(Site.class, path.substring(1))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
