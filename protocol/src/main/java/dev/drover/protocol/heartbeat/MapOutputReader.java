package dev.drover.protocol.heartbeat;

import com.google.protobuf.CodedInputStream;
import dev.drover.protocol.message.MapOutputLocation;
import dev.drover.protocol.message.MapOutputsAction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Unpacks one job's {@link MapOutputsAction}s, all of which it must be given, in order. */
public final class MapOutputReader {
  private final List<MapOutputLocation> sources = new ArrayList<>();

  public List<MapOutputLocation> read(MapOutputsAction action) {
    sources.subList(action.getFirstSourceNumber(), sources.size()).clear();
    sources.addAll(action.getSourcesList());
    List<MapOutputLocation> locations = new ArrayList<>();
    CodedInputStream in = action.getLocations().newCodedInput();
    try {
      while (!in.isAtEnd()) {
        MapOutputLocation source = sources.get(in.readUInt32());
        locations.add(
            source.toBuilder().setMap(in.readUInt32()).setAttempt(in.readUInt32()).build());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return locations;
  }
}
