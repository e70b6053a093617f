if(HOPACSOTA_TESTS)
  add_test(NAME lint_rules COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/lint_test.py" -v)
endif()
