package dev.drover.jobtracker.web.access;

import dev.drover.protocol.security.Caller;

/**
 * Who made a request.
 *
 * @param formToken goes into each form, to prove that a post came from one of our pages
 */
public record Visitor(Caller caller, String formToken) {}
