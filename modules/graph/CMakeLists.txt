tessera_add_module(graph
    SOURCES
        src/executor.cpp src/graph.cpp src/graphviz.cpp src/pass.cpp src/planner.cpp src/pool.cpp
        src/transfers.cpp
    PUBLIC tessera::gpu)
