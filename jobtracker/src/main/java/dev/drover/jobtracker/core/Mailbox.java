package dev.drover.jobtracker.core;

import dev.drover.protocol.message.Action;
import dev.drover.protocol.message.HeartbeatResponse;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * The actions for one incarnation of a worker, numbered from 1 and kept until it acknowledges them.
 * It is closed while the JobTracker does not know what the worker holds; what would have been
 * posted then is worked out from the worker's full report.
 */
final class Mailbox {
  private static final int REPLY_BYTES = 1 << 20;
  private static final int BACKLOG_BYTES = 256 << 10;

  private final Queue<Action> actions = new ArrayDeque<>();
  private final Runnable onPost;
  private boolean open;
  private long acknowledged;
  private long sent;
  private long bytes;
  private long unacknowledgedSince;

  Mailbox(Runnable onPost) {
    this.onPost = onPost;
  }

  boolean isOpen() {
    return open;
  }

  void open() {
    open = true;
  }

  void close() {
    open = false;
    actions.clear();
    acknowledged = 0;
    sent = 0;
    bytes = 0;
  }

  void post(Action action) {
    if (open) {
      actions.add(action);
      bytes += action.getSerializedSize();
      onPost.run();
    }
  }

  void acknowledge(long applied, long now) {
    while (acknowledged < Math.min(applied, sent)) {
      bytes -= actions.remove().getSerializedSize();
      acknowledged++;
      unacknowledgedSince = now;
    }
  }

  boolean isEmpty() {
    return actions.isEmpty();
  }

  boolean hasUnsent() {
    return sent < acknowledged + actions.size();
  }

  long bytes() {
    return bytes;
  }

  boolean isBacklogged() {
    return bytes > BACKLOG_BYTES;
  }

  /** For how long replies have been going out without any being acknowledged. */
  long ignoredFor(long now) {
    return sent > acknowledged ? now - unacknowledgedSince : 0;
  }

  void fill(HeartbeatResponse.Builder reply, long now) {
    if (sent == acknowledged) {
      unacknowledgedSince = now;
    }
    reply.setFirstActionNumber(acknowledged + 1);
    long size = 0;
    for (Action action : actions) {
      if (size > REPLY_BYTES) {
        break;
      }
      size += action.getSerializedSize();
      reply.addActions(action);
    }
    sent = Math.max(sent, acknowledged + reply.getActionsCount());
  }
}
