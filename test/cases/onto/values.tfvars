# Values.
region = "eu" # Here.
zones  = ["a", "b"]

tags = {
  a = 1
}
last = 1