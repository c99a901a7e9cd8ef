package dev.drover.protocol.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.QueryStringEncoder;
import io.netty.handler.codec.http.cookie.Cookie;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A whole request.
 *
 * @param parameters from the query and from a posted form, stripped, without the blank ones
 * @param port the one on which the server listens
 */
public record Request(
    boolean post, String path, Map<String, String> parameters, HttpHeaders headers, int port) {

  /** Throws {@link IllegalArgumentException} if the request is malformed. */
  static Request from(FullHttpRequest request, int port) {
    QueryStringDecoder target = new QueryStringDecoder(request.uri());
    if (request.decoderResult().isFailure() || !target.path().startsWith("/")) {
      throw new IllegalArgumentException("Malformed request");
    }
    Map<String, String> parameters = new TreeMap<>();
    QueryStringDecoder form = new QueryStringDecoder(request.content().toString(UTF_8), false);
    for (QueryStringDecoder source : List.of(target, form)) {
      source.parameters().forEach((name, values) -> parameters.put(name, values.get(0).strip()));
    }
    parameters.values().removeIf(String::isEmpty);
    return new Request(
        request.method().equals(HttpMethod.POST),
        target.path(),
        parameters,
        request.headers(),
        port);
  }

  public Optional<String> header(CharSequence name) {
    return Optional.ofNullable(headers.get(name));
  }

  public Optional<String> cookie(String name) {
    return header(HttpHeaderNames.COOKIE).stream()
        .flatMap(header -> ServerCookieDecoder.LAX.decodeAll(header).stream())
        .filter(cookie -> cookie.name().equals(name))
        .map(Cookie::value)
        .findFirst();
  }

  /** The parameter, or "" if it is absent. */
  public String text(String name) {
    return parameters.getOrDefault(name, "");
  }

  public long number(String name, long otherwise, long minimum, long maximum) {
    if (text(name).isEmpty()) {
      return otherwise;
    }
    if (text(name).matches("-?[0-9]{1,18}")) {
      long number = Long.parseLong(text(name));
      if (number >= minimum && number <= maximum) {
        return number;
      }
    }
    throw invalid(name, "a whole number from " + minimum + " to " + maximum);
  }

  public int count(String name, int otherwise, int minimum, int maximum) {
    return (int) number(name, otherwise, minimum, maximum);
  }

  /** The constant that the parameter names, in any letter case. */
  public <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
    if (text(name).isEmpty()) {
      return Optional.empty();
    }
    E[] choices = type.getEnumConstants();
    for (E choice : choices) {
      if (choice.name().equalsIgnoreCase(text(name))) {
        return Optional.of(choice);
      }
    }
    throw invalid(
        name,
        Arrays.stream(choices)
            .map(Request::spelling)
            .collect(Collectors.joining(", ", "one of ", "")));
  }

  /** How a link spells a constant for {@link #choice}. */
  public static String spelling(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT);
  }

  /** This request with one parameter changed or, if the value is "", removed. */
  public Request with(String name, String value) {
    Map<String, String> changed = new TreeMap<>(parameters);
    changed.put(name, value);
    changed.values().removeIf(String::isEmpty);
    return new Request(post, path, changed, headers, port);
  }

  public String link() {
    QueryStringEncoder link = new QueryStringEncoder(path);
    parameters.forEach(link::addParam);
    return link.toString();
  }

  private Refusal invalid(String name, String expected) {
    return Refusal.badRequest(
        "The parameter %s is '%s'; expected %s.".formatted(name, text(name), expected));
  }
}
