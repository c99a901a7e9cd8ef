package dev.drover.child.isolation;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.Client;
import org.apache.hadoop.ipc.ClientCache;
import org.apache.hadoop.ipc.ProtobufRpcEngine2;
import org.apache.hadoop.ipc.RpcWritable;
import org.apache.hadoop.net.NetUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keeps connections to NameNodes open from one task to the next. Hadoop closes them with the last
 * file system that uses its RPC client, so this counts as one more user.
 */
final class HeldConnections {
  private @Nullable Client held;

  /** Closes the connections, so that the next are made with the given settings. */
  void renew(Configuration conf) {
    ClientCache clients = (ClientCache) Internals.read(ProtobufRpcEngine2.class, "CLIENTS", null);
    if (held != null) {
      clients.stopClient(held);
    }
    held =
        clients.getClient(conf, NetUtils.getDefaultSocketFactory(conf), RpcWritable.Buffer.class);
  }
}
