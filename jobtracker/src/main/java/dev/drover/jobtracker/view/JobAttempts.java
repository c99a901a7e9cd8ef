package dev.drover.jobtracker.view;

import java.util.List;

/**
 * A job's attempts of every kind, in any order and without counters.
 *
 * @param complete false if there are too many to hold, so that the list has those that run and an
 *     even sample of the rest
 */
public record JobAttempts(List<Figures> list, boolean complete) {}
