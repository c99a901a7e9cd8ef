package dev.drover.jobtracker.web.page;

import dev.drover.protocol.http.Refusal;

/**
 * A template and what to fill it with.
 *
 * @param section the entry of the main navigation under which the page lies
 * @param live whether the browser should keep fetching the page anew
 */
public record Page(String template, String title, String section, boolean live, Object model) {
  record Notice(String reason) {}

  public static Page signIn(String problem) {
    return new Page("sign-in", "Sign in", "", false, new Notice(problem));
  }

  public static Page refusal(Refusal refusal) {
    return new Page(
        "refusal", refusal.status().reasonPhrase(), "", false, new Notice(refusal.reason()));
  }
}
