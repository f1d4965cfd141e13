image: example.com/dns-cache:1.26
kubectlImage: example.com/kubectl:1.34
