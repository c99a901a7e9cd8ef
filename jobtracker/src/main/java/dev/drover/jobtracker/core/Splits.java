package dev.drover.jobtracker.core;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.Split;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** A job's splits, kept as the bytes they came in, with an index of the maps by host. */
public final class Splits {
  /** One split travels in one heartbeat's reply. */
  private static final int LARGEST_SPLIT_BYTES = 64 << 20;

  private final byte[] bytes;
  private final int[] starts;
  private final int[] lengths;
  private final Map<String, LocalMaps> byHost = new HashMap<>();

  /** The maps with data on one host, of which those before {@code next} have been launched. */
  private static final class LocalMaps {
    final int[] maps;
    int next;

    LocalMaps(int[] maps) {
      this.maps = maps;
    }
  }

  /** Checks and indexes length-delimited splits. Too slow for the core's thread. */
  public Splits(byte[] bytes, int count) {
    this.bytes = bytes;
    starts = new int[count];
    lengths = new int[count];
    Map<String, IntStream.Builder> hosts = new HashMap<>();
    CodedInputStream in = CodedInputStream.newInstance(bytes);
    try {
      for (int map = 0; map < count; map++) {
        lengths[map] = in.readRawVarint32();
        starts[map] = in.getTotalBytesRead();
        in.skipRawBytes(lengths[map]);
        if (lengths[map] > LARGEST_SPLIT_BYTES) {
          throw new UserException(
              "The description of split " + map + " takes more than 64 MB. Make smaller splits.");
        }
        for (String host : parse(map).getHostsList()) {
          hosts.computeIfAbsent(hostKey(host), h -> IntStream.builder()).add(map);
        }
      }
      if (!in.isAtEnd()) {
        throw new InvalidProtocolBufferException("There are more.");
      }
    } catch (IOException e) {
      throw new UserException(
          "The job's splits are damaged, or are not the "
              + count
              + " it declares. Submit it again.",
          e);
    }
    hosts.forEach((host, maps) -> byHost.put(host, new LocalMaps(maps.build().toArray())));
  }

  static String hostKey(String host) {
    return host.toLowerCase(Locale.ROOT);
  }

  Split get(int map) {
    try {
      return parse(map);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("Checked at submission", e);
    }
  }

  boolean namesHosts() {
    return !byHost.isEmpty();
  }

  /** The first of the maps not yet launched that has data on the host, or -1. */
  int firstOn(String hostKey, BitSet unlaunched) {
    LocalMaps local = byHost.get(hostKey);
    if (local == null) {
      return -1;
    }
    while (local.next < local.maps.length && !unlaunched.get(local.maps[local.next])) {
      local.next++;
    }
    return local.next < local.maps.length ? local.maps[local.next] : -1;
  }

  private Split parse(int map) throws InvalidProtocolBufferException {
    return Split.parser().parseFrom(bytes, starts[map], lengths[map]);
  }
}
