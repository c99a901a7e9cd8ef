package dev.drover.jobtracker.view;

import dev.drover.protocol.message.AttemptDetail;
import java.util.List;

/**
 * A job's attempts of every kind, in any order and without counters.
 *
 * @param complete false if there are too many to hold, so that the list has those that run and an
 *     even sample of the rest
 */
public record JobAttempts(List<AttemptDetail> list, boolean complete) {}
