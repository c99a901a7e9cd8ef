package dev.drover.jobtracker.web;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import com.google.protobuf.util.JsonFormat;
import com.google.protobuf.util.Structs;
import com.google.protobuf.util.Values;
import dev.drover.jobtracker.findings.Findings;
import dev.drover.jobtracker.view.Attempts;
import dev.drover.jobtracker.web.access.Masking;
import dev.drover.jobtracker.web.access.Visit;
import dev.drover.jobtracker.web.query.AttemptQuery;
import dev.drover.jobtracker.web.query.Controls;
import dev.drover.jobtracker.web.query.LogQuery;
import dev.drover.jobtracker.web.query.UsageHistory;
import dev.drover.jobtracker.web.query.Window;
import dev.drover.protocol.http.Refusal;
import dev.drover.protocol.http.Request;
import dev.drover.protocol.http.Response;
import dev.drover.protocol.message.StackDumpResponse;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The JSON API. Its objects are the protocol's messages, so it cannot drift from the client. */
final class Api {
  static final String PREFIX = "/api/v1";

  private Api() {}

  static void addTo(Routes routes, UsageHistory usage) {
    get(routes, "/cluster", visit -> visit.view().cluster());
    get(routes, "/cluster/usage", visit -> usage(usage, visit));
    get(routes, "/jobs", Api::jobs);
    get(routes, "/jobs/*", Visit::job);
    get(routes, "/jobs/*/findings", visit -> Findings.explain(visit.view(), visit.job()));
    get(routes, "/jobs/*/configuration", Api::configuration);
    get(routes, "/jobs/*/attempts", Api::attempts);
    get(routes, "/attempts/*", Visit::attempt);
    get(routes, "/attempts/*/log", Api::log);
    get(routes, "/attempts/*/stack", Api::stack);
    post(routes, "/jobs/*/kill", Controls::kill);
    post(routes, "/jobs/*/priority", Controls::setPriority);
  }

  static Response error(String reason) {
    return json(Structs.of("error", Values.of(reason)));
  }

  private static void get(Routes routes, String path, Function<Visit, Message> reading) {
    routes.get(PREFIX + path, visit -> json(reading.apply(visit)));
  }

  private static void post(Routes routes, String path, Consumer<Visit> control) {
    routes.post(
        PREFIX + path,
        visit -> {
          control.accept(visit);
          return json(visit.job().getSummary());
        });
  }

  private static Message usage(UsageHistory usage, Visit visit) {
    List<UsageHistory.Point> points = usage.points(UsageHistory.Range.from(visit.request()));
    return Structs.of("points", Values.of(points.stream().map(Api::point).toList()));
  }

  private static Value point(UsageHistory.Point point) {
    return Values.of(
        Struct.newBuilder()
            .putFields("time", Values.of(Long.toString(point.time())))
            .putFields("totalCores", Values.of(point.totalCores()))
            .putFields("usedCores", Values.of(point.usedCores()))
            .putFields("totalMemoryMb", Values.of(point.totalMemoryMb()))
            .putFields("usedMemoryMb", Values.of(point.usedMemoryMb()))
            .build());
  }

  private static Message jobs(Visit visit) {
    return visit.view().jobs(Window.from(visit.request()).jobs(visit.request().text("search")));
  }

  private static Message configuration(Visit visit) {
    return visit
        .maskedConfiguration()
        .orElseThrow(() -> Refusal.notFound("The job's configuration is no longer kept."));
  }

  private static Message attempts(Visit visit) {
    Request request = visit.request();
    return visit
        .view()
        .attempts(
            visit.job().getSummary().getJobId(),
            AttemptQuery.from(request).selection(Window.from(request), visit.now()));
  }

  private static Message log(Visit visit) {
    return visit.view().readLog(LogQuery.from(visit.request(), Attempts.id(visit.attempt())));
  }

  private static Message stack(Visit visit) {
    String dump = visit.view().dumpStack(Attempts.id(visit.attempt()));
    return StackDumpResponse.newBuilder().setText(dump).build();
  }

  private static Response json(Message message) {
    try {
      return Response.json(
          Masking.urls(JsonFormat.printer().alwaysPrintFieldsWithNoPresence().print(message)));
    } catch (InvalidProtocolBufferException e) {
      throw new AssertionError("No message holds an Any", e);
    }
  }
}
