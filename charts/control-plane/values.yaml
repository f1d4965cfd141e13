# The first node starts the cluster, and each of the others joins it.
nodes: [cp-0, cp-1, cp-2]
etcdImage: example.com/etcd:3.6
joinImage: example.com/join:1.34
