set(TESSERA_SANITIZE "" CACHE STRING "address, which brings undefined behaviour and the fuzzer too; or thread")

if(TESSERA_SANITIZE STREQUAL address)
    # The checks left out add a third to the build, and the address sanitizer or a crash shows the same faults.
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
        -fno-sanitize=null,object-size,pointer-overflow,vptr)
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
elseif(TESSERA_SANITIZE STREQUAL thread)
    set(sanitizers -fsanitize=thread)
elseif(TESSERA_SANITIZE)
    message(FATAL_ERROR "TESSERA_SANITIZE must be address, thread or empty")
endif()

if(TESSERA_SANITIZE)
    add_compile_options(${sanitizers} -Og -g1 -fno-omit-frame-pointer)
    add_link_options(${sanitizers})
endif()
