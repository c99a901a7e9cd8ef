package dev.drover.jobtracker.web.access;

import dev.drover.protocol.http.Refusal;
import dev.drover.protocol.http.Request;
import dev.drover.protocol.http.Response;
import dev.drover.protocol.security.Secrets;
import dev.drover.protocol.security.TrackerSecurity;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.cookie.CookieHeaderNames;
import io.netty.handler.codec.http.cookie.DefaultCookie;
import io.netty.handler.codec.http.cookie.ServerCookieEncoder;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/** Lets in those who show a token, or the cookie for which they exchanged one. */
public final class Gate {
  public static final String TOKEN_PARAMETER = "token";

  private static final String BEARER = "Bearer ";
  private static final Duration COOKIE_LIFE = Duration.ofDays(30);

  /** A browser would take "//host" or "/\host" for another site. */
  private static final Pattern OWN_PATH = Pattern.compile("/(\\w[\\w/]*)?");

  private final TrackerSecurity security;
  private final Seal seal;

  public Gate(TrackerSecurity security) {
    this.security = security;
    seal = new Seal(security.webToken());
  }

  /** Checks the token at every request, so revoking it takes effect at once. */
  public Visitor admit(Request request) {
    Optional<String> bearer =
        request
            .header(HttpHeaderNames.AUTHORIZATION)
            .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
            .map(header -> header.substring(BEARER.length()).strip());
    Visitor visitor =
        bearer
            .or(() -> request.cookie(cookieName(request)).flatMap(seal::open))
            .flatMap(this::holderOf)
            .orElseThrow(
                () -> unknown("Send a valid token in the header 'Authorization: Bearer TOKEN'."));
    // Another site can make a browser send the cookie, but neither a header nor the form's token.
    if (request.post()
        && bearer.isEmpty()
        && !Secrets.matches(visitor.formToken(), request.text("form_token"))) {
      throw Refusal.forbidden("That form did not come from this page. Reload it and try again.");
    }
    return visitor;
  }

  /** Trades the request's token for a cookie, and takes it out of the address bar. */
  public Response signIn(Request request) {
    String token = request.text(TOKEN_PARAMETER);
    if (holderOf(token).isEmpty()) {
      throw unknown("That token is not valid for this cluster.");
    }
    String target =
        OWN_PATH.matcher(request.path()).matches() ? request.with(TOKEN_PARAMETER, "").link() : "/";
    return withCookie(Response.redirect(target), request, seal.close(token), COOKIE_LIFE);
  }

  public Response signOut(Request request) {
    return withCookie(Response.redirect("/"), request, "", Duration.ZERO);
  }

  private Optional<Visitor> holderOf(String token) {
    return security
        .authenticateVisitor(token)
        .map(caller -> new Visitor(caller, seal.formToken(token)));
  }

  private Response withCookie(Response response, Request request, String value, Duration life) {
    DefaultCookie cookie = new DefaultCookie(cookieName(request), value);
    cookie.setPath("/");
    cookie.setMaxAge(life.toSeconds());
    cookie.setHttpOnly(true);
    cookie.setSecure(security.spansMachines());
    cookie.setSameSite(CookieHeaderNames.SameSite.Lax);
    return response.header(HttpHeaderNames.SET_COOKIE, ServerCookieEncoder.STRICT.encode(cookie));
  }

  /** Keeps clusters on one host from overwriting each other's cookie. */
  private static String cookieName(Request request) {
    return "drover-" + request.port();
  }

  private static Refusal unknown(String reason) {
    return new Refusal(HttpResponseStatus.UNAUTHORIZED, reason);
  }
}
