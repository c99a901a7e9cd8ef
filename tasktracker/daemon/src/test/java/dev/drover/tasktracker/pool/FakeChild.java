package dev.drover.tasktracker.pool;

import dev.drover.protocol.message.FromChild;
import dev.drover.protocol.message.Ready;
import dev.drover.protocol.message.ToChild;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A child that does only what a test makes it do. */
public final class FakeChild implements Child {
  public final JvmProfile profile;
  public final Listener listener;
  public final List<ToChild> received = new CopyOnWriteArrayList<>();
  public volatile boolean killed;

  private FakeChild(JvmProfile profile, Listener listener) {
    this.profile = profile;
    this.listener = listener;
  }

  public static Factory addingTo(List<FakeChild> started) {
    return (profile, listener) -> {
      FakeChild child = new FakeChild(profile, listener);
      started.add(child);
      return child;
    };
  }

  public void ready() {
    retire("");
  }

  public void retire(String reason) {
    listener.received(
        FromChild.newBuilder().setReady(Ready.newBuilder().setRetireReason(reason)).build());
  }

  public void exit() {
    listener.exited(new Exit("exited with code 3", "last words"));
  }

  @Override
  public Path folder() {
    return Path.of("/child");
  }

  @Override
  public void send(ToChild message) {
    received.add(message);
  }

  @Override
  public void redirectOutput(Output output) {}

  @Override
  public void kill() {
    killed = true;
  }
}
